//! Edits, changes of rule, rewinding, undo and redo in any order, against a model that keeps every
//! generation.

use super::*;
use crate::base::Rect;
use crate::base::random::Random;
use crate::script::ParamValue;

const SIDE: i64 = 16;
const CONFIG: &str = "DIMS = [16, 16]\nseed = 1\nrule = 'p.lua'\n";
/// Life, with one more count for birth.
const PLUGIN: &str = "return { params = { extra = { 3, min = 1, max = 8 } },
    rule = function(cell, params)
        local live = cell:count(1)
        return live == 3 or live == (cell.state == 1 and 2 or params.extra)
    end }";

/// A board, and the count that its rule adds to Life's births.
#[derive(Clone, Debug, PartialEq)]
struct Generation {
    board: Board,
    extra: usize,
}

impl Generation {
    fn shown(view: &View) -> Generation {
        let births = view.rule().split('/').next().unwrap().replace(['B', '3'], "");
        Generation { board: view.board(), extra: births.parse().unwrap_or(3) }
    }

    fn next(&self) -> Generation {
        let is_alive =
            |x: i64, y: i64| self.board.contains(&(x.rem_euclid(SIDE), y.rem_euclid(SIDE), 1));
        let lives = |&(x, y, _): &(i64, i64, u8)| {
            let around = (0..9).filter(|at| *at != 4 && is_alive(x + at % 3 - 1, y + at / 3 - 1));
            [3, if is_alive(x, y) { 2 } else { self.extra }].contains(&around.count())
        };
        let board = (0..SIDE * SIDE).map(|at| (at % SIDE, at / SIDE, 1)).filter(lives).collect();
        Generation { board, extra: self.extra }
    }
}

#[derive(Clone)]
struct Story {
    generations: Vec<Generation>,
    now: usize,
}

impl Story {
    fn go_to(&mut self, generation: usize) {
        while self.generations.len() <= generation {
            self.generations.push(self.generations.last().unwrap().next());
        }
        self.now = generation;
    }
}

fn any_edit(random: &mut Random) -> Vec<Command> {
    let [x, y, to_x, to_y] = [(); 4].map(|()| random.below(12) as i64);
    let rect = Rect::new(x, y, 4, 4);
    let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(dx, dy)| (x + dx, y + dy, 1));
    vec![Command::Edit(match random.below(6) {
        0 => return stroke([x, y], [to_x, to_y]).into(),
        1 => Edit::Fill(rect, random.below(2) as u8),
        2 => Edit::Clear,
        3 => pasting(glider),
        _ => Edit::Randomize(rect, 0.5),
    })]
}

fn wander(seed: u64) {
    let random = &mut Random::new(seed);
    let mut view = View::with_files(&[("a.toml", CONFIG), ("p.lua", PLUGIN)]);
    if seed.is_multiple_of(3) {
        view.run([Command::Compare(Some("B2/S".into()))]);
    }
    let mut story = Story { generations: vec![Generation::shown(&view)], now: 0 };
    let (mut past, mut future) = (Vec::new(), Vec::new());
    for turn in 0..200 {
        let (now, last) = (story.now, story.generations.len() - 1);
        let action = random.below(20);
        let mut change = None;
        match action {
            0..=4 => {
                let step = 1 + random.below(2) * random.below(6);
                let speed = |step: u64| Command::SetSpeed(Speed { fps: 1.0, step: step.into() });
                view.run([speed(step), Command::Step, speed(1)]);
                story.go_to(now + step as usize);
            }
            5..=7 => {
                view.run([Command::StepBack]);
                story.go_to(now.saturating_sub(1));
            }
            8..=9 => {
                story.go_to(random.below(last as u64 + 1) as usize);
                view.run([Command::Seek((story.now as u64).into())]);
            }
            10..=12 => change = Some(any_edit(random)),
            13..=14 => {
                // To another rule: the same one again would be no change.
                let others = [3, 6, 7, 8].into_iter();
                let mut others = others.filter(|&extra| extra != story.generations[now].extra);
                let extra = others.nth(random.below(3) as usize).unwrap();
                let has_slider = !view.viewer.frame.setup.params.is_empty();
                change = Some(if has_slider && random.below(4) != 0 {
                    let to = |value| Command::SetParam("extra".into(), ParamValue::Number(value));
                    view.run([Command::EndStroke]);
                    vec![to(1.0), Command::Look(view.viewer.look), to(extra as f64)]
                } else {
                    vec![Command::Change(Change::Rule(format!("B3{extra}/S23")))]
                });
            }
            15 if random.below(4) == 0 => {
                view.run([Command::Restart]);
                // Before this, undo also stops at the last drawing, which the model does not know.
                (past, future) = (vec![story], Vec::new());
                story = Story { generations: vec![Generation::shown(&view)], now: 0 };
            }
            _ => {
                let (command, from, to) = match action {
                    15..=17 => (Command::Undo, &mut past, &mut future),
                    _ => (Command::Redo, &mut future, &mut past),
                };
                if let Some(other) = from.pop() {
                    view.run([command]);
                    to.push(std::mem::replace(&mut story, other));
                }
            }
        }
        if let Some(commands) = change {
            view.run(commands);
            past.push(story.clone());
            future.clear();
            story.generations.splice(now.., [Generation::shown(&view)]);
        }
        view.wait_until(|view| view.generation() == story.now as u64);
        let context = format!("seed {seed}, turn {turn}, action {action}");
        assert_eq!(Generation::shown(&view), story.generations[story.now], "{context}");
        assert!(!view.events.iter().any(|event| matches!(event, Event::Failed(_))), "{context}");
    }
    assert_eq!(view.viewer.frame.comparison.is_some(), seed.is_multiple_of(3));
}

#[test]
fn every_generation_is_as_it_was_last_left() {
    (0..24).for_each(wander);
}

fn paste(cells: &[(i64, i64)]) -> [Command; 1] {
    [Command::Edit(pasting(alive(cells)))]
}

#[test]
fn running_on_from_an_earlier_generation_makes_the_edits_again() {
    let mut view = View::new(&format!("FPS = 0\n{EMPTY}"));
    let (blinker, block) = ([(1, 2), (2, 2), (3, 2)], [(20, 20), (21, 20), (20, 21), (21, 21)]);
    view.run(paste(&blinker)).step(4).run(paste(&block)).step(2);
    view.run([Command::Seek(1.into()), Command::TogglePause]);
    view.wait_until(|view| view.generation() > 50);
    let board = view.run([Command::TogglePause]).board();
    assert!(board.len() == 7 && board.is_superset(&alive(&block)), "{board:?}");
}

#[test]
fn new_colours_apply_to_the_whole_timeline_and_cut_nothing_off() {
    let mut view = View::new(SOUP);
    let last = view.step(3).run(stroke([0, 0], [31, 9])).step(1).board();
    view.run([Command::Seek(1.into())]).save("a.toml", &format!("CELLSIZE = 3\n{SOUP}"));
    let setup = view.viewer.frame.setup.clone();
    assert_eq!(view.run([Command::StepBack]).step(4).board(), last);
    assert!(std::sync::Arc::ptr_eq(&view.viewer.frame.setup, &setup));
}

#[test]
fn a_compared_rule_gets_the_edits_that_are_replayed() {
    let mut view = View::new(SOUP);
    view.run([Command::Compare(Some("Life".into()))]).step(3).run(stroke([0, 0], [31, 9])).step(2);
    view.run([Command::Seek(1.into())]).step(4);
    let frame = &view.viewer.frame;
    assert_eq!(frame.layers[0].samples, frame.layers[1].samples);
    assert_eq!(frame.comparison.as_ref().unwrap().parted_at, None);
}

#[test]
fn a_parameter_that_a_hook_changes_is_rewound_too() {
    let plugin = "return { params = { row = 0 },
        rule = function(cell, params) return cell.y == params.row end,
        on_generation = function(grid, params) params.row = params.row + 1 end }";
    let mut view =
        View::with_files(&[("a.toml", &format!("rule = 'p.lua'\n{EMPTY}")), ("p.lua", plugin)]);
    let row = |y| (0..32).map(|x| (x, y, 1)).collect::<Board>();
    assert_eq!(view.step(6).board(), row(6));
    assert_eq!(view.run([Command::Seek(2.into())]).step(1).board(), row(3));
    assert_eq!(view.run([Command::Restart]).step(1).board(), row(1));
}
