//! Writes random plugins in ordinary Lua, from a seed.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// What every plugin has outside its rule.
const PRELUDE: &str = "
local LIMIT, scale, on = 3, 0.75, true
local WEIGHTS = { [0] = 5, 1, 0, -2, 7, 300, 4, 4, 9 }
local SHARES = { 0.25, 1.5, 2, -0.125 }
local SIDES = { { 0, -1 }, { 1, 0 }, { 0, 1 }, { -1, 0 } }
local NEXT = { [0] = { 1, 2, 0 }, { 3, 3, 1 }, { 0, 70000, 2 } }
local KINDS = { 'sand', 'water', 'sand', 'rock' }
local MASS = { sand = 2, water = 1, rock = 9 }
local SPARSE = { [3] = 1, [1000] = 2, [-70] = 3, [1 << 40] = 4 }
local DEFAULTS = setmetatable({ [1] = 8 }, { __index = function(_, key) return key % 5 end })
local Pair = {}
Pair.__index = Pair
local function pair(a, b) return setmetatable({ a = a, b = b }, Pair) end
function Pair.__add(p, q) return pair(p.a + q.a, p.b + q.b) end
function Pair.__lt(p, q) return p.a < q.a end
function Pair.__eq(p, q) return p.b == q.b end
function Pair.__call(p, k) return p.a * k + p.b end
function Pair:gap() return self.a - self.b end
local function clamp(x, low, high) if x < low then return low elseif x > high then return high end return x end
local function ordered(a, b) if a > b then return b, a end return a, b end
local function total(...) local sum = 0 for _, x in ipairs { ... } do sum = sum + x end return sum end
local function adder(k) return function(x) return x + k end end
local function halvings(n) if n < 2 then return 0 end return 1 + halvings(n // 2) end
local function odd(n) if n % 2 == 0 then error { n } end return n end
local STEPS = { math.abs, adder(2), function(x) return -x end }
function math.twice(x) return 2 * x end
bias = 1
local function digest(x)
  if math.type(x) == 'integer' then return x ~ x >> 8 ~ x >> 29 ~ x >> 56 end
  if x ~= x then return 101 end
  if x == 0 then return 1 / x > 0 and 102 or 103 end
  if math.abs(x) > 1e6 then return x > 0 and 104 or 105 end
  return math.floor(x * 2 ^ 40) % 1009
end";

/// What a hook may change, with `G` for the generation.
const CHANGES: [&str; 14] = [
    "params.k = G + 1",
    "params.k = G * 300 - 200",
    "params.p = G / 3",
    "params.p = G % 2 == 0 and 1 or 0.5",
    "LIMIT = LIMIT + 1",
    "scale = -scale * 100",
    "on = not on",
    "bias = G",
    "WEIGHTS[G] = 11 * G",
    "NEXT[1] = { G, 1, 2 }",
    "KINDS[1], MASS.rock = 'water', G",
    "math.twice = function(x) return x + G end",
    "Pair.gap = function(p) return p.b + G end",
    "getmetatable(DEFAULTS).__index = WEIGHTS",
];

/// Statements after which a rule must be interpreted.
const SIDE_EFFECTS: [&str; 5] = [
    "LIMIT = (LIMIT + cell.state) % 5",
    "bias = cell.n",
    "WEIGHTS[1] = cell.e",
    "a = math.random(4)",
    "local m = {} local t = setmetatable({}, m) m.__newindex = MASS t.sand = cell.s",
];

/// In a template, `I`, `F`, `N` and `B` after a `$` stand for an integer, a float, either, and a
/// condition; `$S` for statements, and `$V` for a variable that holds an integer.
const INTS: &[&str] = &[
    "($I + $I)",
    "($I - $I)",
    "($I * $I)",
    "($I // 3)",
    "($I // ($I % 7 + 1))",
    "($I % 5)",
    "($I % -3)",
    "($I // -4)",
    "($I % ($I | 1))",
    "($I // 8)",
    "($I & $I)",
    "($I | $I)",
    "($I ~ $I)",
    "(~$I)",
    "(- $I)",
    "($I << $I % 9)",
    "($I >> 2)",
    "($I >> $I)",
    "($I * 1000)",
    "($B and $I or $I)",
    "($B and 1 or 0)",
    "math.min($I, $I)",
    "math.max($I, $I, $I)",
    "math.abs($I)",
    "math.fmod($I, 3)",
    "math.floor($I / 3)",
    "math.ceil($I / ($I % 4 + 1))",
    "math.floor($I % 100 / 7 + 0.5)",
    "math.floor(clamp($F, -9, 300) == $F and 1 or 2.5)",
    "math.floor($I % 50 * scale)",
    "digest($N)",
    "clamp($I, 0, LIMIT)",
    "(ordered($I, $I))",
    "select(2, ordered($I, $I))",
    "select($I % 2 + 1, $I, $I)",
    "total($I, ordered($I, $I))",
    "adder($I)($I)",
    "halvings($I % 200)",
    "math.twice($I)",
    "STEPS[$I % 3 + 1]($I)",
    "WEIGHTS[$I % 9]",
    "(WEIGHTS[$I] or -1)",
    "NEXT[$I % 3][$I % 3 + 1]",
    "MASS[KINDS[$I % 4 + 1]]",
    "(SPARSE[$I] or 0)",
    "(DEFAULTS[$I % 4] or 0)",
    "#KINDS[$I % 4 + 1]",
    "('rule'):byte($I % 4 + 1)",
    "cell:count($I % STATES)",
    "cell:at($I % 3 - 1, 0)",
    "cell:at(table.unpack(SIDES[$I % 4 + 1]))",
    "(pair($I, $I) + pair(1, $I)):gap()",
    "pair($I, 2)($I)",
    "#list",
    "(list[$I % 4] or 0)",
    "(map[$I % 3] or 0)",
    "({ $I, $I, $I })[$I % 3 + 1]",
    "(math.tointeger($I / 2) or -1)",
];
const FLOATS: &[&str] = &[
    "($F + $N)",
    "($N - $F)",
    "($F * $N)",
    "($N / $N)",
    "($I / 4)",
    "($F // 2)",
    "($F % 1)",
    "($F % 2.5)",
    "($N % -0.75)",
    "($N ^ 2)",
    "(2 ^ ($I % 5))",
    "(math.abs($F) ^ 0.5)",
    "(- $F)",
    "($F - 0)",
    "math.sqrt($N)",
    "math.exp($I % 5 - 2)",
    "math.exp($F)",
    "math.log($N)",
    "math.log($I % 9, 2)",
    "math.sin($N)",
    "math.cos($I % 8)",
    "math.atan($N, $N)",
    "math.abs($F)",
    "math.fmod($F, 1.5)",
    "select(2, math.modf($F))",
    "math.rad($I)",
    "($B and $F or $F)",
];
const NUMBERS: &[&str] = &[
    "$I",
    "$F",
    "($B and $I or $F)",
    "math.max($N, $N)",
    "math.min(1, $F)",
    "math.floor($F)",
    "($N + $N)",
    "($N * 3)",
    "SHARES[$I % 4 + 1]",
    "clamp($N, 0, 1)",
    "(math.modf($N))",
    "x",
    "params.p",
];
const CONDITIONS: &[&str] = &[
    "($I == $I)",
    "($I < $I)",
    "($I >= 2)",
    "($I <= 100)",
    "($I ~= 1)",
    "(cell.state == $I % 3)",
    "($N < $N)",
    "($N == $N)",
    "($F >= 0.5)",
    "($I <= $F)",
    "($B and $B)",
    "($B or $B)",
    "(not $B)",
    "($B == $B)",
    "(KINDS[$I % 4 + 1] == 'sand')",
    "(pair($I, 1) < pair($I, 1))",
    "(pair(1, $I) == pair(2, $I))",
    "(pcall(odd, $I))",
    "(next(map) == nil)",
    "math.ult($I, $I)",
    "(math.type($N) == 'float')",
    "(MASS['s' .. ($B and 'and' or 'ea')] ~= nil)",
];
const STATEMENTS: &[&str] = &[
    "$V = $I",
    "$V = $I",
    "a = a + $I",
    "x = $N",
    "a, b = b, $I",
    "flag = $B",
    "if $B then $S end",
    "if $B then $S else $S end",
    "if $B then $S elseif $B then $S else $S end",
    "if $B then return $I % STATES end",
    "if $B then a = a + 1 end",
    "if b > 200 then b = 200 end",
    "for i = 1, 3 do a = a + i $S end",
    "for i = $I % 4, 0, -1 do b = b ~ i $S end",
    "for i = 1, $I % 300 do a = (a + i) % 1000 if a == 77 then break end end",
    "for t = 0, 1, 0.4 do x = x + t end",
    "for i = 1, 5, $I % 2 + 1 do b = b + i end",
    "for _, side in ipairs(SIDES) do local near = cell:at(side[1], side[2]) if near == $I then break end b = b + near end",
    "for dx, dy in cell:neighbors() do a = a + cell:at(dx, dy) * (dx + 2) end",
    "for dx, dy in cell:neighbors() do if cell:at(dx, dy) == cell.state then b = b + 1 end end",
    "for i = 1, 4 do if $B then goto skip end b = b + i ::skip:: end",
    "do local n = $I % 60 + 1 while n > 1 do n = n % 2 == 0 and n // 2 or 3 * n + 1 b = b + 1 end end",
    "do local n = $I % 256 repeat a, n = a + (n & 1), n >> 1 until n == 0 end",
    "do local z, n = 0, 0 while n < 90 and z < 4 do z, n = z * z + (cell.n % 8) / 16, n + 1 end b = n end",
    "do local function add(k) a = a + k end add($I) if $B then add(1) end end",
    "do local f = function() return b end if $B then local k = $I f = function() k = k + 1 return k end end a = f() + f() end",
    "table.insert(list, $I)",
    "if $B then list[#list + 1] = $I end",
    "table.insert(list, 1, $I)",
    "a = table.remove(list) or a",
    "if #list > 0 then b = table.remove(list, 1) end",
    "table.sort(list)",
    "table.sort(list, function(p, q) return p % 3 > q % 3 end)",
    "for i, item in ipairs(list) do a = a + i * item end",
    "do local key = $I % 3 map[key] = (map[key] or 0) + $I end",
    "map[$I % 3] = nil",
    "map.name = $I",
    "for key, value in pairs(map) do if value > a then a = value b = key == 'name' and 5 or key end end",
    "for name, mass in pairs(MASS) do a = a * 2 + mass + #name end",
    "do local ok, thrown = pcall(odd, $I) b = ok and thrown or thrown[1] + 1 end",
    "assert(a == a, 'a is ' .. a)",
];
/// Statements that fail for some cells.
const SLIPS: &[&str] = &[
    "a = a // ($I % 97)",
    "if $I % 211 == 5 then a = a + WEIGHTS[20] end",
    "b = b + NEXT[cell.n // 3][1]",
    "if $I % 101 == 3 then error(('b is %d'):format(b)) end",
    "if $I % 89 == 1 then return STATES end",
    "if $I % 53 == 7 then a = a | $F end",
    "if $I % 61 == 0 then a = cell:at($I % 9, 0) end",
];

pub struct Program {
    pub source: String,
    pub must_compile: bool,
}

struct Writer {
    random: Xoshiro256PlusPlus,
    /// Whether the rule may read its position and make draws.
    is_free: bool,
}

impl Writer {
    fn below(&mut self, bound: usize) -> usize {
        self.random.next_u64() as usize % bound
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.below(choices.len())]
    }

    fn leaf(&mut self, kind: char) -> &'static str {
        let is_free = self.is_free && self.below(4) == 0;
        self.pick(match (kind, is_free) {
            ('I', false) => &[
                "cell.state",
                "cell.state",
                "cell.n",
                "cell.e",
                "cell.s",
                "cell:at(-1, 0)",
                "cell:count()",
                "cell:count(0)",
                "cell:sum()",
                "a",
                "a",
                "b",
                "b",
                "0",
                "1",
                "2",
                "7",
                "255",
                "40000",
                "params.k",
                "LIMIT",
                "bias",
                "(cell.w - 3)",
                "(cell.n * 0x1234567890abcdef)",
            ],
            ('I', true) => &[
                "cell.x",
                "cell.y",
                "cell.generation",
                "cell.width",
                "math.floor(cell:random() * 5)",
                "math.mininteger",
            ],
            ('B', false) => &["flag", "on", "(cell.state == 0)", "(cell.n > cell.s)", "(a < b)"],
            ('B', true) => &[
                "cell:chance(0.3)",
                "cell:chance(params.p)",
                "cell:chance(cell:count(0) / 8)",
                "(cell:random() < scale)",
            ],
            (_, false) => &[
                "0.5",
                "scale",
                "(cell.state / 2)",
                "(cell:sum() * 0.1)",
                "-0.0",
                "1e300",
                "(cell.e - 1.0)",
            ],
            (_, true) => &["cell:random()", "(cell.x / cell.height)"],
        })
    }

    fn fill(&mut self, template: &str, depth: usize) -> String {
        let mut parts = template.split('$');
        let mut text = parts.next().unwrap().to_owned();
        for part in parts {
            let kind = part.chars().next().unwrap();
            let inner = match kind {
                'V' => self.pick(&["a", "b"]),
                'S' if depth == 0 => "$V = $I",
                'S' => self.pick(STATEMENTS),
                'N' => self.pick(if depth == 0 { &NUMBERS[..2] } else { NUMBERS }),
                _ if depth == 0 || self.below(5) < 2 => self.leaf(kind),
                'I' => self.pick(INTS),
                'F' => self.pick(FLOATS),
                _ => self.pick(CONDITIONS),
            };
            text += &(self.fill(inner, depth.saturating_sub(1)) + &part[1..]);
        }
        text
    }
}

/// `neighborhood` must have the four nearest cells in it.
pub fn program(seed: u64, neighborhood: &str) -> Program {
    let mut writer = Writer {
        random: Xoshiro256PlusPlus::seed_from_u64(seed),
        is_free: !seed.is_multiple_of(4),
    };
    let mut lines = Vec::from_iter((0..1 + writer.below(5)).map(|_| writer.pick(STATEMENTS)));
    let must_compile = writer.below(12) > 0;
    if writer.below(8) == 0 {
        lines.insert(writer.below(lines.len()), writer.pick(SLIPS));
    }
    if !must_compile {
        lines.insert(0, writer.pick(&SIDE_EFFECTS));
    }
    lines.push(writer.pick(&[
        "return (a + b) % STATES",
        "return $I % STATES",
        "return $B",
        "return clamp($I, 0, STATES - 1)",
        "return (digest(a) + 3 * digest(b) + 5 * digest(x) + total(table.unpack(list))) % STATES",
        "return (digest($N) + a) % STATES",
    ]));
    // Reading the position keeps most rules from being explored, so that their formulas run.
    let start = if writer.is_free { "cell.x % 3" } else { "cell.e" };
    let body = writer.fill(&lines.join("\n    "), 3);
    let changes = Vec::from_iter((0..writer.below(4)).map(|_| writer.pick(&CHANGES)));
    let source = format!(
        "local STATES = {}{PRELUDE}
return {{ states = STATES, neighborhood = {neighborhood}, params = {{ k = 2, p = 0.25 }},
  rule = function(cell, params)
    local a, b, x, flag, list, map = cell.state, {start}, 0.5, false, {{ cell.n, 2 }}, {{}}
    {body}
  end,
  seed = function(grid)
    for y = 0, grid.height - 1 do for x = 0, grid.width - 1 do
      grid:set(x, y, math.random(2) == 1 and math.random(STATES) - 1 or math.random(2) - 1)
    end end
  end,
  on_generation = function(grid, params) local G = grid.generation if G > 0 then {} end end,
}}",
        writer.pick(&["2", "3", "5", "16", "200", "256"]),
        changes.join(" "),
    );
    Program { source, must_compile }
}
