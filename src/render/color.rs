//! Colours, and the colour of each state.

use crate::base::{Error, Result, nearest};

/// Red, green and blue.
pub(crate) type Rgb = [u8; 3];

/// Reads a CSS colour, such as `teal` or `#20c0a0`.
pub(crate) fn parse_color(text: &str) -> Result<Rgb> {
    let color = csscolorparser::parse(text).map_err(|_| {
        let names = csscolorparser::NAMED_COLORS.keys().map(|name| name.as_str());
        Error::new(format!("`{text}` is not a colour")).help(match nearest(text, names).first() {
            Some(name) => format!("did you mean `{name}`?"),
            None => "write a CSS name such as `teal`, or `#rrggbb`".to_owned(),
        })
    })?;
    let [red, green, blue, _] = color.to_rgba8();
    Ok([red, green, blue])
}

/// The colour that lies `share` (0 to 1) of the way from one to the other.
pub(super) fn mix(from: Rgb, to: Rgb, share: f32) -> Rgb {
    std::array::from_fn(|at| {
        (f32::from(from[at]) * (1.0 - share) + f32::from(to[at]) * share).round() as u8
    })
}

/// The colour that lies `share` (0 to 1) of the way along evenly spaced `stops`.
pub(super) fn gradient(stops: &[Rgb], share: f32) -> Rgb {
    let position = share * (stops.len() - 1) as f32;
    let before = (position as usize).min(stops.len() - 2);
    mix(stops[before], stops[before + 1], position - before as f32)
}

/// The colour of each state, and of what lies outside the grid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Palette {
    states: Box<[Rgb; 256]>,
    pub background: Rgb,
}

impl Palette {
    /// White on black. Further states cool from yellow to blue, as suits cells that decay.
    pub fn new(states: u16) -> Palette {
        const COOLING: [Rgb; 5] =
            [[255, 200, 60], [245, 110, 50], [205, 45, 115], [130, 50, 175], [45, 70, 160]];
        let last = f32::from(states.max(4) - 3);
        let states = Box::new(std::array::from_fn(|state| match state {
            0 => [0; 3],
            1 => [255; 3],
            _ => gradient(&COOLING, ((state - 2) as f32 / last).min(1.0)),
        }));
        Palette { states, background: [0x20; 3] }
    }

    pub fn get(&self, state: u8) -> Rgb {
        self.states[usize::from(state)]
    }

    /// The colours of this many states.
    pub fn first(&self, states: u16) -> &[Rgb] {
        &self.states[..states.into()]
    }

    pub fn set(&mut self, state: u8, color: Rgb) {
        self.states[usize::from(state)] = color;
    }
}
