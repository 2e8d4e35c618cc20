//! The sandbox against plain Lua: rewriting and the replaced functions must change no result.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use mlua::Lua;

use crate::base::Cancel;
use crate::base::random::Random;
use crate::script::{Budget, Host, Plugin};

/// What `code` prints as the top level of a plugin, and the steps that it takes.
fn metered(code: &str) -> (Vec<String>, f64) {
    let lines = Arc::new(Mutex::new(Vec::new()));
    let sink = Arc::clone(&lines);
    let print = Arc::new(move |line: &str| sink.lock().unwrap().push(line.to_owned()));
    // A busy machine must not fail a test.
    let budget = Budget { time: Duration::from_secs(600), ..Budget::default() };
    let (source, host) =
        (format!("{code}\nreturn {{}}"), Host { print, budget, ..Host::default() });
    let plugin = Plugin::load(&source, "test.lua", host, &Cancel::new()).unwrap();
    (lines.lock().unwrap().clone(), plugin.steps_taken())
}

fn sandboxed(code: &str) -> Vec<String> {
    metered(code).0
}

fn assert_same_as_plain_lua(code: &str) {
    let print = "local lines = {} local function print(...) local parts = table.pack(...) \
                 for i = 1, parts.n do parts[i] = tostring(parts[i]) end \
                 lines[#lines + 1] = table.concat(parts, '\\t') end";
    let plain: Vec<String> =
        Lua::new().load(format!("{print} {code}\nreturn lines")).eval().unwrap();
    let sandboxed = sandboxed(code);
    assert!(!plain.is_empty() && plain.len() == sandboxed.len());
    for (sandboxed, plain) in sandboxed.iter().zip(&plain) {
        assert_eq!(sandboxed, plain);
    }
}

#[test]
fn rewriting_keeps_the_meaning_of_every_construct() {
    assert_same_as_plain_lua(
        r#"
        local a <const>, t = 1, {}t.x={y={}}t.x.y[1],g=2,3;
        local u = {}
        (print)(t.x.y[1], g, a)
        function t.x.f(...) return ... end
        function t.x:m(n) return self.y[n], n end
        function h() return end
        print(t.x.f(1, nil, 3)) print(t.x:m(1)) print((t.x.f(4, 5)), h())
        print(#t.x.f{1, 2; 3, [9] = 1, k = {}}, t.x.f"s", t.x.f[==[ ]] end ]==], -2 ^ 2, not nil == true)
        local function counter() local n = 0 return function() n = n + 1 return n; end end
        local c = counter() c() print(c())
        local function skip(x) if x then goto done end local y = 1 print(y) ::done:: end
        skip(true) skip(false)
        for i = 1, 3 do if i == 2 then goto continue end print(i) ::continue:: end
        repeat local z = 1 until z == 1
        while true do break end
        t.x.f(u).k = 1 --[[ function ]] print(u.k) -- do
        do local _ENV = { print = print } x = 5 print(x) end
        print(x, (function() repeat return{}until true end)()[1], 0x.8p1, 1e+2, 3//2, "a\z
           b")
        local function down(n) if n == 0 then return "end" end return down(n - 1) end
        print(down(500000), select('#', (function() end)()))
        local _lab_fuel = 7 for _ = 1, 2000 do end print(_lab_fuel)
        "#,
    );
}

#[test]
fn replaced_functions_give_what_luas_own_give() {
    assert_same_as_plain_lua(
        r#"
        local t = { 5, 3, 9, 1 }
        table.insert(t, 7) table.insert(t, 1, 8) table.insert(t, 7, 0) print(table.concat(t, ","))
        print(table.remove(t), table.remove(t, 1), table.remove(t, 6), table.remove({}), #t)
        table.sort(t) print(table.concat(t, ",", 2, 4))
        table.sort(t, function(a, b) return a > b end) print(table.unpack(table.move(t, 1, 3, 2)))
        print((pcall(table.insert, t, 9, 1)), (pcall(table.remove, t, 9)), (pcall(table.sort, { 1, "a" })))
        print(("ab"):rep(3, "-"), ("x"):rep(-1), ("%5s|%%p|%.2f"):format("a", 1), next({}))
        print(pcall(error, "plain", 0)) print(select(2, pcall(error, { code = 4 })).code)
        print(xpcall(error, function(e) return e .. "!" end, "e", 0))
        for n in coroutine.wrap(function() pcall(coroutine.yield, 1) coroutine.yield(2) end) do print(n) end
        local o = setmetatable({}, { __index = { k = 1 }, __tostring = function() return "o" end,
          __pairs = function() return ipairs { "p" } end })
        print(o.k, o, ("%s"):format(o)) for k, v in pairs(o) do print(k, v) end
        print(("hello world"):gsub("(o)(.?)", "%2%1%0%%")) print(("abc"):gsub("%w", { a = 1, b = false }))
        print(("abc"):gsub("", "-", 2)) print(("a b"):gsub("()%a", function(at) return at end))
        print(("a.b(c"):find(".b(", 1, true)) print(("THE (quick) fox"):match("%f[%a]%u+%f[%A] (%b())"))
        print(string.find(1234, 3), ("abc"):find("", 4), ("abc"):find("", 5), ("abc"):find("b", -2))
        "#,
    );
}

#[test]
fn random_patterns_match_as_in_lua() {
    const PARTS: [&str; 24] = [
        "a", "b", ".", "%a", "%d", "%S", "[ab]", "[^a]", "[%d-]", "[a-c]", "[]]", "*", "+", "-",
        "?", "(a*)", "(.)", "()", "^", "$", "%b()", "%f[%w]", "(%w-)b", "(.)%1",
    ];
    let mut random = Random::new(5);
    let mut text = |parts: &[&str], most| -> String {
        (0..random.below(most)).map(|_| parts[random.below(parts.len() as u64) as usize]).collect()
    };
    let mut code = String::from(
        "local function try(...) local r = table.pack(pcall(...)) \
           if r[1] then print(table.unpack(r, 1, r.n)) else print(false) end end \
         local function case(s, p) print(s, p) try(string.find, s, p) try(string.match, s, p, 2) \
           try(string.gsub, s, p, '<%1>') \
           try(function() local all = '' for m in s:gmatch(p) do all = all .. m .. ',' end return all end) \
         end\n",
    );
    for _ in 0..2000 {
        let subject = text(&["a", "a", "b", "1", " ", "(", ")", "]", "^"], 9);
        code += &format!("case('{subject}', '{}')\n", text(&PARTS, 6));
    }
    assert_same_as_plain_lua(&code);
}

#[test]
fn what_varies_between_runs_in_lua_is_fixed() {
    let printed = sandboxed(
        r#"
        local first, second, order = { name = "first" }, { name = "second" }, {}
        local t = { "x", "y", zeta = 1, alpha = 2, [-1] = 3, [true] = 4, [second] = 5, [first] = 6 }
        for _, value in pairs(t) do order[#order + 1] = value end
        for key, value in next, t do order[#order + 1], t[key] = value, nil end
        print(table.concat(order, " "), next(t))
        local ties = {}
        for i = 1, 200 do ties[i] = i end
        table.sort(ties, function(a, b) return a % 2 < b % 2 end)
        print(ties[1], ties[100], ties[101], ties[200])
        print(second, print, ("%s"):format(second), (pcall(string.format, "%p", t)))
        "#,
    );
    let shown = "table: 0x00000001\tfunction: 0x00000002\ttable: 0x00000001\tfalse";
    assert_eq!(printed, ["3 x y 2 1 4 6 5 3 x y 2 1 4 6 5\tnil", "2\t200\t1\t199", shown]);
}

#[test]
fn an_error_blames_what_lua_blames() {
    assert_same_as_plain_lua(
        r#"
        local a, up = {}, nil
        for _, slip in ipairs {
          function() a.b.c = 1 end, function() up.x = 1 end, function() local t t[1] = 1 end,
          function() missing.x = 1 end, function() a[1].x = 1 end, function() a.b.c, a.d = 1, 2 end,
          function() return a.b ^ 2 end,
        } do print((select(2, pcall(slip)):gsub("^.*:%d+: ", ""))) end
        print(getmetatable("").__index == string, pcall(warn, "@off"))
        print(2 ^ 10, -2 ^ 2, 2 ^ -1, 2 ^ 3 ^ 2, "2" ^ 2, setmetatable({}, { __pow = rawequal }) ^ 1)
        "#,
    );
}

#[test]
fn asking_whether_a_large_table_is_empty_takes_no_walk_through_it() {
    let code = "local set, n = {}, 0 for i = 1, 4000 do set['k' .. i] = true end
                while next(set) ~= nil do set[next(set)], n = nil, n + 1 end print(n)";
    let (printed, steps) = metered(code);
    assert_eq!(printed, ["4000"]);
    // A walk for each key would take 4000 steps a key.
    assert!((4000.0..4000.0 * 200.0).contains(&steps), "{steps}");
}

#[test]
fn every_seed_has_a_stream_of_its_own() {
    let seeds = ["1", "1, 2", "1, 3", "1 << 60", "(1 << 60) + 1", "2"];
    let draw = |seed| sandboxed(&format!("math.randomseed({seed}) print(math.random(1 << 50))"));
    let draws = std::collections::BTreeSet::from(seeds.map(draw));
    assert_eq!(draws.len(), seeds.len());
}
