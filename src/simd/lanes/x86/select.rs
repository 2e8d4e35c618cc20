//! The instructions for one vector of each kind of step.

use iced_x86::Code;

use super::block::{Address, Block, Instruction, Virtual};
use super::codes;
use crate::base::random::RowDraws;
use crate::simd::lanes::{Compare, Float, Logic, Pair, Width};

/// Beyond this many registers' worth of table, a gather is faster than permuting each.
const MOST_PIECES: usize = 4;

impl Block<'_> {
    fn op(&mut self, codes: codes::Codes, sources: &[Virtual]) -> Virtual {
        self.push(Instruction::new(self.pick(codes), sources))
    }

    fn by_constant(&mut self, op: Pair, width: Width, a: Virtual, lane: u64) -> Virtual {
        let b = self.constant(lane, width);
        self.pair(op, width, a, b)
    }

    pub fn pair(&mut self, op: Pair, width: Width, a: Virtual, b: Virtual) -> Virtual {
        let code = match codes::pair(op, width) {
            Some(codes) => self.pick(codes),
            None if width == 1 => return self.multiply_bytes(a, b),
            None if self.is_avx512 => Code::EVEX_Vpmullq_zmm_k1z_zmm_zmmm512b64,
            None => return self.multiply_by_halves(a, b),
        };
        let commutes =
            !matches!(op, Pair::Sub | Pair::Shl | Pair::Shr | Pair::FloatSub | Pair::FloatDiv);
        self.push(Instruction { commutes, ..Instruction::new(code, &[a, b]) })
    }

    /// The even bytes and the odd ones, each in lanes of 2.
    fn multiply_bytes(&mut self, a: Virtual, b: Virtual) -> Virtual {
        let even = self.pair(Pair::Mul, 2, a, b);
        let even = self.by_constant(Pair::And, 2, even, 0x00ff);
        let (a, b) = (self.shift(false, 2, a, 8), self.by_constant(Pair::And, 2, b, 0xff00));
        let odd = self.pair(Pair::Mul, 2, a, b);
        self.pair(Pair::Or, 2, even, odd)
    }

    fn multiply_by_halves(&mut self, a: Virtual, b: Virtual) -> Virtual {
        let [first, second] = [(a, b), (b, a)].map(|(one, other)| {
            let high = self.shift(false, 8, one, 32);
            self.pair(Pair::MulHalves, 8, high, other)
        });
        let crossed = self.pair(Pair::Add, 8, first, second);
        let (high, low) = (self.shift(true, 8, crossed, 32), self.pair(Pair::MulHalves, 8, a, b));
        self.pair(Pair::Add, 8, high, low)
    }

    pub fn shift(&mut self, is_left: bool, width: Width, a: Virtual, places: u8) -> Virtual {
        let shift = Instruction::new(self.pick(codes::shift(is_left, width)), &[a]).with(places);
        let shifted = self.push(if self.is_avx512 { shift } else { shift.on_registers() });
        match width {
            1 => self.by_constant(
                Pair::And,
                1,
                shifted,
                if is_left { 0xff << places } else { 0xff >> places },
            ),
            _ => shifted,
        }
    }

    pub fn float(&mut self, op: Float, a: Virtual) -> Virtual {
        let (codes, immediate) = codes::float(op);
        self.push(Instruction { immediate, ..Instruction::new(self.pick(codes), &[a]) })
    }

    pub fn compare(&mut self, op: Compare, width: Width, a: Virtual, b: Virtual) -> Virtual {
        let commutes = matches!(op, Compare::Equal | Compare::FloatEqual);
        let instruction = match op {
            _ if self.is_avx512 => {
                let (code, predicate) = codes::compare_to_mask(op, width);
                Instruction { gives_mask: true, ..Instruction::new(code, &[a, b]).with(predicate) }
            }
            Compare::Equal => Instruction::new(codes::avx2_equal(width), &[a, b]),
            Compare::Less { signed: true } => Instruction::new(codes::avx2_greater(width), &[b, a]),
            Compare::Less { signed: false } => {
                let sign = 1 << (8 * width - 1);
                let [a, b] = [a, b].map(|one| match self.known(one) {
                    Some(lanes) => self.constant(lanes ^ sign, width),
                    None => self.by_constant(Pair::Xor, width, one, sign),
                });
                Instruction::new(codes::avx2_greater(width), &[b, a])
            }
            _ => Instruction::new(Code::VEX_Vcmppd_ymm_ymm_ymmm256_imm8, &[a, b])
                .with(codes::float_predicate(op)),
        };
        self.push(Instruction { commutes, ..instruction })
    }

    pub fn logic(&mut self, op: Logic, a: Virtual, b: Virtual) -> Virtual {
        self.on_masks(Instruction::new(self.pick(codes::logic(op)), &[a, b]))
    }

    fn on_masks(&mut self, instruction: Instruction) -> Virtual {
        match self.is_avx512 {
            true => self.push(Instruction { gives_mask: true, ..instruction.on_registers() }),
            false => self.push(instruction),
        }
    }

    pub fn select(&mut self, width: Width, mask: Virtual, yes: Virtual, no: Virtual) -> Virtual {
        match (self.known(yes), self.known(no)) {
            _ if self.is_avx512 => self.push(Instruction {
                mask: Some(mask),
                ..Instruction::new(codes::masked_blend(width), &[no, yes])
            }),
            (_, Some(0)) => self.logic(Logic::And, mask, yes),
            (Some(0), _) => self.logic(Logic::NotAnd, mask, no),
            _ => {
                let blend =
                    Instruction::new(Code::VEX_Vpblendvb_ymm_ymm_ymmm256_ymm, &[no, yes, mask]);
                self.push(Instruction { in_memory: Some(1), ..blend })
            }
        }
    }

    pub fn add_if(&mut self, width: Width, mask: Virtual, a: Virtual, b: Virtual) -> Virtual {
        if let Some([_, code]) = codes::pair(Pair::Add, width).filter(|_| self.is_avx512) {
            return self.push(Instruction {
                mask: Some(mask),
                rest: Some(a),
                ..Instruction::new(code, &[a, b])
            });
        } else if b == self.constant(1, width) {
            return self.pair(Pair::Sub, width, a, mask);
        }
        let kept = self.logic(Logic::And, mask, b);
        self.pair(Pair::Add, width, a, kept)
    }

    /// The piece of `a` of this number, in lanes as much wider as there are pieces.
    pub fn widen(
        &mut self,
        (from, to): (Width, Width),
        signed: bool,
        a: Virtual,
        piece: usize,
    ) -> Virtual {
        let bytes = self.vector_bytes() / usize::from(to / from);
        let offset = piece * bytes;
        let low = match self.homes[a.number as usize] {
            _ if offset == 0 => a,
            Some(home) => self.at(home.plus(offset), false),
            None if self.is_avx512 => self.push(
                Instruction::new(Code::EVEX_Valignd_zmm_k1z_zmm_zmmm512b32_imm8, &[a, a])
                    .with(offset as u8 / 4),
            ),
            None => {
                let eight = self.push(
                    Instruction::new(Code::VEX_Vpermq_ymm_ymmm256_imm8, &[a])
                        .with(offset as u8 / 8 + 0b1100),
                );
                if offset.is_multiple_of(8) { eight } else { self.shift(false, 8, eight, 32) }
            }
        };
        let code = self.pick(codes::widen(from, to, signed));
        self.push(Instruction {
            narrow_source: Some(bytes.max(16)),
            ..Instruction::new(code, &[low])
        })
    }

    pub fn widen_mask(&mut self, (from, to): (Width, Width), a: Virtual, piece: usize) -> Virtual {
        match (self.is_avx512, piece as u8 * (64 / to)) {
            (false, _) => self.widen((from, to), true, a, piece),
            (true, 0) => a,
            (true, places) => {
                self.on_masks(Instruction::new(Code::VEX_Kshiftrq_kr_kr_imm8, &[a]).with(places))
            }
        }
    }

    pub fn narrow(&mut self, width: Width, fits: bool, halves: [Virtual; 2]) -> Virtual {
        let packed = match width {
            4 => self
                .push(Instruction::new(self.pick(codes::SHUFFLE_FOURS), &halves).with(0b1000_1000)),
            _ => {
                let low = (1 << (8 * width)) - 1;
                let halves = halves.map(|half| {
                    if fits { half } else { self.by_constant(Pair::And, 2 * width, half, low) }
                });
                self.op(codes::pack(width), &halves)
            }
        };
        self.in_order(packed)
    }

    pub fn narrow_mask(&mut self, width: Width, [low, high]: [Virtual; 2]) -> Virtual {
        if self.is_avx512 {
            return self.on_masks(Instruction::new(codes::join_masks(width), &[high, low]));
        }
        let packed = self.push(Instruction::new(Code::VEX_Vpacksswb_ymm_ymm_ymmm256, &[low, high]));
        self.in_order(packed)
    }

    /// Packing works within 16 bytes, and so leaves the two halves interleaved.
    fn in_order(&mut self, packed: Virtual) -> Virtual {
        if !self.is_avx512 {
            return self.push(
                Instruction::new(Code::VEX_Vpermq_ymm_ymmm256_imm8, &[packed]).with(0b1101_1000),
            );
        }
        let order = self.place_constant([0, 2, 4, 6, 1, 3, 5, 7]);
        let order = self.at(order, false);
        self.op(codes::permute(8), &[order, packed])
    }

    pub fn lookup(
        &mut self,
        width: Width,
        index: Virtual,
        table: Address,
        entries: usize,
    ) -> Virtual {
        let shuffles = width == 1 || (width == 2 && !self.is_avx512);
        let piece_bytes = if shuffles { 16 } else { self.vector_bytes() };
        let each = piece_bytes / usize::from(width);
        if width >= 4 && entries > MOST_PIECES * each {
            // In lanes of 8 this also clears the high half.
            let last = self.constant(entries as u64 - 1, width);
            let index = self.pair(Pair::Min { signed: false }, 4, index, last);
            let gather = Instruction::new(self.pick(codes::gather(width)), &[index]).on_registers();
            return self.push(Instruction {
                gathers: Some((table, width, entries * usize::from(width))),
                ..gather
            });
        }
        // Without an instruction for these lanes, each half of one is looked up by itself.
        let control = match (width, self.is_avx512) {
            (2 | 8, false) => {
                let half = 4 * width;
                let twice = self.pair(Pair::Add, width, index, index);
                let (high, ones) =
                    (self.shift(true, width, twice, half), self.constant(1 << half, width));
                let both = self.pair(Pair::Or, width, twice, high);
                self.pair(Pair::Or, width, both, ones)
            }
            _ => index,
        };
        let mut found = index;
        for first in (0..entries).step_by(each) {
            let piece = self.at(table.plus(first * usize::from(width)), false);
            let entry = if shuffles {
                // It has no form for registers, and the piece is read nowhere else.
                let piece = self.op(codes::SIXTEEN_BYTES_EVERYWHERE, &[piece]);
                self.op(codes::SHUFFLE_BYTES, &[piece, control])
            } else {
                self.op(codes::permute(width), &[control, piece])
            };
            found = if first == 0 {
                entry
            } else {
                let first = self.constant(first as u64, width);
                let is_earlier = self.compare(Compare::Less { signed: true }, width, index, first);
                self.select(width, is_earlier, found, entry)
            };
        }
        found
    }

    pub fn draw(&mut self, [x, low, high]: [Virtual; 3], rough: bool) -> Virtual {
        let mut hash = self.pair(Pair::Xor, 4, low, x);
        for (round, (factor, places)) in RowDraws::ROUNDS.into_iter().enumerate() {
            if round == 1 {
                hash = self.pair(Pair::Add, 4, hash, high);
            }
            hash = self.by_constant(Pair::Mul, 4, hash, factor.into());
            if round < 2 || !rough {
                let top = self.shift(false, 4, hash, places);
                hash = self.pair(Pair::Xor, 4, hash, top);
            }
        }
        hash
    }
}
