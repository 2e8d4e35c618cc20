//! The functions that IEEE 754 leaves open, with one result on every machine. The Lua interpreter
//! and the kernels share them.

use super::{Binary, Builder, Id, Op, Unary};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Function {
    Exp,
    Log,
    Log2,
    Log10,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan2,
    Pow,
    /// With the sign of the dividend, as C's `fmod`.
    Remainder,
}

/// By their names in Lua's `math`. A second argument that is left out is 1.
pub(crate) const LUA_FUNCTIONS: [(&str, Function); 8] = [
    ("exp", Function::Exp),
    ("log", Function::Log),
    ("sin", Function::Sin),
    ("cos", Function::Cos),
    ("tan", Function::Tan),
    ("asin", Function::Asin),
    ("acos", Function::Acos),
    ("atan", Function::Atan2),
];

/// The bases that have a function of their own.
pub(crate) const LOGARITHMS: [(f64, Function); 2] =
    [(2.0, Function::Log2), (10.0, Function::Log10)];

pub(crate) fn logarithm(x: f64, base: f64) -> f64 {
    match LOGARITHMS.iter().find(|(own, _)| *own == base) {
        Some((_, function)) => function.apply(x, x),
        None => Function::Log.apply(x, x) / Function::Log.apply(base, base),
    }
}

impl Function {
    /// All but `Exp` are correctly rounded.
    pub fn apply(self, x: f64, y: f64) -> f64 {
        match self {
            Function::Exp => f64::from_bits(exp(&mut Now, x.to_bits())),
            Function::Log => pxfm::f_log(x),
            Function::Log2 => pxfm::f_log2(x),
            Function::Log10 => pxfm::f_log10(x),
            Function::Sin => pxfm::f_sin(x),
            Function::Cos => pxfm::f_cos(x),
            Function::Tan => pxfm::f_tan(x),
            Function::Asin => pxfm::f_asin(x),
            Function::Acos => pxfm::f_acos(x),
            Function::Atan2 => pxfm::f_atan2(x, y),
            // Lua squares by multiplying.
            Function::Pow if y == 2.0 => x * x,
            Function::Pow => pxfm::f_pow(x, y),
            Function::Remainder => x % y,
        }
    }
}

/// Lets one text compute a number now, or write the nodes that will.
pub(crate) trait Arithmetic {
    type Value: Copy;
    fn float(&mut self, value: f64) -> Self::Value;
    fn int(&mut self, value: i64) -> Self::Value;
    fn unary(&mut self, op: Unary, a: Self::Value) -> Self::Value;
    fn binary(&mut self, op: Binary, a: Self::Value, b: Self::Value) -> Self::Value;
    fn select(&mut self, test: Self::Value, yes: Self::Value, no: Self::Value) -> Self::Value;
    fn lookup(&mut self, index: Self::Value, entries: [f64; 16]) -> Self::Value;
}

/// 2^(j/16), and what that float lacks as a share of itself.
const POWERS: [(f64, f64); 16] = [
    (1.0, 0.0),
    (1.0442737824274138, 8.189317638195515e-17),
    (1.0905077326652577, -2.7939114859515733e-17),
    (1.1387886347566916, 7.826573258636076e-17),
    (1.189207115002721, 3.3484623336251524e-17),
    (1.241857812073484, 3.750854201303127e-17),
    (1.2968395546510096, 1.9572585293112036e-17),
    (1.3542555469368927, 5.68648095791174e-17),
    (std::f64::consts::SQRT_2, -6.835808657661922e-17),
    (1.4768261459394993, -2.3591094770850053e-17),
    (1.5422108254079407, 5.1548301170786783e-17),
    (1.6104903319492543, 1.5341410053603723e-17),
    (1.681792830507429, 4.875160526227062e-17),
    (1.7562521603732995, 1.685487290628973e-17),
    (1.8340080864093424, 1.790126907604513e-17),
    (1.9152065613971474, -5.545065618639427e-17),
];
/// ln(2)/16 in two parts, of which the first is short enough to be multiplied exactly.
const STEP: (f64, f64) = (0.043321698780346196, 4.650385693757748e-12);
/// Adding this rounds a float to a whole number, which is left in the low bits.
pub(crate) const ROUNDER: f64 = 6_755_399_441_055_744.0;

/// e^x, to within 0.55 of the last place, in operations that vectors have: it is 2^(k/16) from a
/// table, times a short series for what is left of x.
#[inline(always)]
pub(crate) fn exp<A: Arithmetic>(with: &mut A, mut x: A::Value) -> A::Value {
    use Binary::*;
    let by_float = |with: &mut A, op, a, b: f64| {
        let b = with.float(b);
        with.binary(op, a, b)
    };
    let by_int = |with: &mut A, op, a, b: i64| {
        let b = with.int(b);
        with.binary(op, a, b)
    };
    // Beyond these it is 0 and infinite.
    let (least, most) = (with.float(-750.0), with.float(720.0));
    let is_below = with.binary(FloatLess, x, least);
    x = with.select(is_below, least, x);
    let is_above = with.binary(FloatLess, most, x);
    x = with.select(is_above, most, x);

    let steps = by_float(with, FloatMul, x, 16.0 * std::f64::consts::LOG2_E);
    // The excess keeps k above 0, and is the bias of both exponents below.
    let rounder = ROUNDER + 2.0 * 1023.0 * 16.0;
    let rounded = by_float(with, FloatAdd, steps, rounder);
    let steps = by_float(with, FloatSub, rounded, rounder);
    for part in [STEP.0, STEP.1] {
        let taken = by_float(with, FloatMul, steps, part);
        x = with.binary(FloatSub, x, taken);
    }
    let mut series = with.float(1.0 / 40320.0);
    for factorial in [5040.0, 720.0, 120.0, 24.0, 6.0, 2.0] {
        series = with.binary(FloatMul, series, x);
        series = by_float(with, FloatAdd, series, 1.0 / factorial);
    }
    let square = with.binary(FloatMul, x, x);
    series = with.binary(FloatMul, series, square);

    let k = with.unary(Unary::ToBits, rounded);
    let j = by_int(with, And, k, 15);
    let power = with.lookup(j, POWERS.map(|(power, _)| power));
    let lack = with.lookup(j, POWERS.map(|(_, lack)| lack));
    let mut result = with.binary(FloatAdd, series, lack);
    result = with.binary(FloatAdd, result, x);
    result = with.binary(FloatMul, result, power);
    result = with.binary(FloatAdd, result, power);
    // The power of two is applied in halves, because the whole may not be a float.
    let whole = by_int(with, Shr, k, 4);
    let half = by_int(with, Shr, k, 5);
    for exponent in [half, with.binary(Sub, whole, half)] {
        let bits = by_int(with, Shl, exponent, 52);
        let scale = with.unary(Unary::FromBits, bits);
        result = with.binary(FloatMul, result, scale);
    }
    result
}

struct Now;

impl Arithmetic for Now {
    type Value = u64;

    fn float(&mut self, value: f64) -> u64 {
        value.to_bits()
    }

    fn int(&mut self, value: i64) -> u64 {
        value as u64
    }

    #[inline(always)]
    fn unary(&mut self, op: Unary, a: u64) -> u64 {
        op.apply(a)
    }

    #[inline(always)]
    fn binary(&mut self, op: Binary, a: u64, b: u64) -> u64 {
        op.apply(a, b)
    }

    fn select(&mut self, test: u64, yes: u64, no: u64) -> u64 {
        if test == 1 { yes } else { no }
    }

    #[inline(always)]
    fn lookup(&mut self, index: u64, entries: [f64; 16]) -> u64 {
        entries[index as usize].to_bits()
    }
}

impl Arithmetic for Builder {
    type Value = Id;

    fn float(&mut self, value: f64) -> Id {
        Builder::float(self, value)
    }

    fn int(&mut self, value: i64) -> Id {
        Builder::int(self, value)
    }

    fn unary(&mut self, op: Unary, a: Id) -> Id {
        Builder::unary(self, op, a)
    }

    fn binary(&mut self, op: Binary, a: Id, b: Id) -> Id {
        Builder::binary(self, op, a, b)
    }

    fn select(&mut self, test: Id, yes: Id, no: Id) -> Id {
        Builder::select(self, test, yes, no)
    }

    fn lookup(&mut self, index: Id, entries: [f64; 16]) -> Id {
        let entries = entries.iter().map(|&entry| Builder::float(self, entry)).collect();
        self.add(Op::Lookup(index, entries))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;

    #[test]
    fn each_function_is_within_the_last_place_of_the_systems_own() {
        type Own = fn(f64, f64) -> f64;
        let functions: [(Function, Own, f64); 11] = [
            (Function::Exp, |x, _| x.exp(), 760.0),
            (Function::Log, |x, _| x.ln(), 1e3),
            (Function::Log2, |x, _| x.log2(), 1e3),
            (Function::Log10, |x, _| x.log10(), 1e3),
            (Function::Sin, |x, _| x.sin(), 1e3),
            (Function::Cos, |x, _| x.cos(), 1e3),
            (Function::Tan, |x, _| x.tan(), 1e3),
            (Function::Asin, |x, _| x.asin(), 1.1),
            (Function::Acos, |x, _| x.acos(), 1.1),
            (Function::Atan2, f64::atan2, 9.0),
            (Function::Pow, f64::powf, 9.0),
        ];
        let special = [0.0, -0.0, 1.0, -1.0, 0.5, 3.0, -8.0, 1e300, 5e-324, f64::INFINITY];
        let special = special.into_iter().chain([f64::NEG_INFINITY, f64::NAN]);
        let mut random = Random::new(1);
        for (function, own, reach) in functions {
            let mut any = || (2.0 * random.unit() - 1.0) * reach;
            let pairs = special.clone().flat_map(|x| special.clone().map(move |y| (x, y)));
            for (x, y) in pairs.chain((0..5000).map(|_| (any(), any()))) {
                let (ours, theirs) = (function.apply(x, y), own(x, y));
                let is_near = ours.to_bits().abs_diff(theirs.to_bits()) <= 1;
                assert!(is_near || (ours.is_nan() && theirs.is_nan()), "{function:?} {x} {y}");
            }
        }
    }

    #[test]
    fn whole_results_are_exact() {
        assert_eq!(Function::Exp.apply(0.0, 0.0), 1.0);
        assert_eq!(Function::Exp.apply(1.0, 0.0), std::f64::consts::E);
        assert_eq!(Function::Pow.apply(3.0, 20.0), 3_486_784_401.0);
        assert_eq!(Function::Log10.apply(1e15, 0.0), 15.0);
    }
}
