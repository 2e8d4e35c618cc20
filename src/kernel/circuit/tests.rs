//! Programs for generated code compute their rule. They are run by an emulator here, so that the
//! AVX-512 ones are checked on any CPU, and as machine code where the CPU allows.

use rustc_hash::FxHashMap;

use super::{Effort, Orientation, from_rule};
use crate::base::random::Random;
use crate::engine::tests::rules;
use crate::rule::{Offset, Rule};
use crate::simd::gates::{Address, Logic, NativeCode, Operand, Operation, Program, Target};
use crate::simd::{Backend, Job, Vector};

const POSITIONS: usize = 7;

/// Three lines of 64 independent neighbourhoods, and the middle one's next generation.
fn example(rule: &Rule, planes: usize, random: &mut Random) -> ([Vec<u64>; 3], Vec<u64>) {
    let mut state = || if random.below(2) == 0 { random.below(2) } else { random.below(rule.states().into()) } as u8;
    let states = [(); 3].map(|()| [(); POSITIONS].map(|()| [(); 64].map(|()| state())));
    let pack = |cells: [u8; 64]| {
        (0..planes)
            .map(move |plane| (0..64).map(|bit| u64::from(cells[bit] >> plane & 1) << bit).sum())
    };
    let next = |position: usize| {
        std::array::from_fn(|bit| {
            let state_at = |Offset { dx, dy }| {
                states[(1 + dy) as usize][position.wrapping_add_signed(dx as isize)][bit]
            };
            rule.next_state(state_at, |_| 0).unwrap()
        })
    };
    (
        states.map(|line| line.into_iter().flat_map(pack).collect()),
        (1..POSITIONS - 1).map(next).flat_map(pack).collect(),
    )
}

fn emulate(program: &Program, lines: &[Vec<u64>; 3]) -> Vec<u64> {
    let mut output = vec![0; (POSITIONS - 2) * program.planes];
    let mut registers = vec![0; program.target.registers];
    let mut memory: FxHashMap<(Option<isize>, u16), u64> = FxHashMap::default();
    let passes = std::iter::once((0, &program.prologue))
        .chain((0..POSITIONS - 2).map(|at| (at, &program.body)));
    for (at, &operation) in
        passes.flat_map(|(at, operations)| operations.iter().map(move |operation| (at, operation)))
    {
        let key = |address| match address {
            Address::Carried { slot, age } => (Some(at as isize - isize::from(age)), slot),
            Address::Spill(slot) => (None, slot),
            _ => panic!("{operation:?} misuses {address:?}"),
        };
        let read = |operand| match operand {
            Operand::Register(register) => registers[usize::from(register)],
            Operand::Memory(Address::Input { line, position, plane }) => {
                lines[usize::from(line)]
                    [(at + usize::from(position)) * program.planes + usize::from(plane)]
            }
            Operand::Memory(Address::Output { plane }) => {
                output[at * program.planes + usize::from(plane)]
            }
            Operand::Memory(address) => memory[&key(address)],
        };
        let register = |number| read(Operand::Register(number));
        let (to, value) = match operation {
            Operation::Store { to, from } => {
                let value = register(from);
                match to {
                    Address::Output { plane } => {
                        output[at * program.planes + usize::from(plane)] = value
                    }
                    _ => _ = memory.insert(key(to), value),
                }
                continue;
            }
            Operation::Move { to, from } => (to, read(from)),
            Operation::Ones { to } => (to, u64::MAX),
            Operation::Binary { logic: Logic::And, to, a, b } => (to, register(a) & read(b)),
            Operation::Binary { logic: Logic::Or, to, a, b } => (to, register(a) | read(b)),
            Operation::Binary { logic: Logic::Xor, to, a, b } => (to, register(a) ^ read(b)),
            Operation::Binary { logic: Logic::NotAnd, to, a, b } => (to, !register(a) & read(b)),
            Operation::Ternary { table, a, b, c } => {
                assert!(program.target.ternary);
                let row = |bit: u32| {
                    [register(a), register(b), read(c)]
                        .iter()
                        .fold(0, |row, word| row << 1 | word >> bit & 1)
                };
                (a, (0..64).map(|bit| u64::from(table >> row(bit) & 1) << bit).sum())
            }
        };
        registers[usize::from(to)] = value;
    }
    output
}

struct RunNative<'a>(&'a Program, Backend, &'a [Vec<u64>; 3]);

#[cfg_attr(not(target_arch = "x86_64"), allow(unused, reason = "there is no native code"))]
impl Job for RunNative<'_> {
    type Output = Vec<u64>;

    fn run<V: Vector>(self) -> Vec<u64> {
        let RunNative(program, backend, lines) = self;
        let [above, middle, below] = lines
            .each_ref()
            .map(|line| line.iter().map(|&word| V::splat(word)).collect::<Vec<_>>());
        let (mut output, mut scratch) =
            (middle.clone(), vec![V::splat(0); program.scratch_vectors()]);
        NativeCode::new(program, backend).unwrap().run(
            [&above, &middle, &below],
            &mut output,
            &mut scratch,
        );
        output[program.planes..output.len() - program.planes]
            .iter()
            .map(|vector| vector.words()[V::LANES - 1])
            .collect()
    }
}

#[test]
fn programs_compute_their_rule() {
    let mut spills = 0;
    for seed in 0..150 {
        let random = &mut Random::new(seed);
        let rule = match seed % 3 {
            0 => rules::life_like(random),
            1 => rules::table(random),
            _ => rules::diagram(random, 1, false),
        };
        let Some(circuit) = from_rule(&rule, Orientation::Rows, Effort::Gates(200)) else {
            continue;
        };
        let (lines, expected) = example(&rule, circuit.outputs.len(), random);
        for target in [Target::AVX2, Target::AVX512, Target { registers: 4, ..Target::AVX512 }] {
            let program = super::program(&circuit, target);
            spills += program.spills;
            assert!(program.stays_in_bounds());
            assert_eq!(emulate(&program, &lines), expected, "seed {seed}, {target:?}");
            for backend in
                Backend::available().filter(|&backend| NativeCode::target(backend) == Some(target))
            {
                assert_eq!(
                    backend.run(RunNative(&program, backend, &lines)),
                    expected,
                    "seed {seed}, {backend:?}"
                );
            }
        }
    }
    assert!(spills > 0);
}

#[test]
fn circuits_of_well_known_rules_are_small() {
    for (name, most) in [
        ("B36/S23", 24),
        ("B3678/S34678", 28),
        ("345/2/4", 33),
        ("B2-a3/S12", 29),
        ("WireWorld", 32),
    ] {
        let circuit =
            from_rule(&name.parse().unwrap(), Orientation::Rows, Effort::Gates(600)).unwrap();
        assert!(circuit.gates() <= most, "{name} takes {} gates", circuit.gates());
    }
}
