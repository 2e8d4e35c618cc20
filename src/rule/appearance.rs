//! What a rule is called and how it is drawn. None of it changes a cell.

use std::sync::Arc;

use super::Rule;

/// Red, green and blue.
pub(super) type Rgb = [u8; 3];

#[derive(Clone, Debug, Default)]
pub(super) struct Appearance {
    name: Option<Arc<str>>,
    /// The first states' colours.
    colors: Arc<[Rgb]>,
    slips: Arc<[String]>,
}

impl Rule {
    /// The name that its file, its plugin or common use gives it.
    pub(crate) fn name(&self) -> Option<&str> {
        self.appearance.name.as_deref()
    }

    /// What to call it in a status line or a pattern's header.
    pub(crate) fn label(&self) -> String {
        self.canonical().unwrap_or_else(|| self.name().unwrap_or("unnamed").to_owned())
    }

    /// A colour for each state.
    pub(crate) fn colors(&self) -> Vec<Rgb> {
        let given = |state: u16| self.appearance.colors.get(usize::from(state)).copied();
        (0..self.states)
            .map(|state| given(state).unwrap_or_else(|| self.usual_color(state)))
            .collect()
    }

    /// The colours that its file or its name gives the first states.
    pub(crate) fn own_colors(&self) -> &[Rgb] {
        &self.appearance.colors
    }

    pub(crate) fn with_name(mut self, name: impl Into<String>) -> Rule {
        self.appearance.name = Some(name.into().into());
        self
    }

    /// The mistakes in its file that were passed over. Show these to the user.
    pub(crate) fn slips(&self) -> &[String] {
        &self.appearance.slips
    }

    pub(super) fn with_slips(mut self, mut slips: Vec<String>) -> Rule {
        const SHOWN: usize = 5;
        if slips.len() > SHOWN + 1 {
            let more = slips.len() - SHOWN;
            slips.splice(SHOWN.., [format!("passed over {more} more such slips")]);
        }
        self.appearance.slips = slips.into();
        self
    }

    /// With these colours, state 0 first. Later states keep theirs.
    pub(crate) fn with_colors(mut self, colors: &[Rgb]) -> Rule {
        let kept = self.appearance.colors.iter().skip(colors.len());
        self.appearance.colors = colors.iter().chain(kept).copied().collect();
        self
    }

    /// With the name, the colours and the lattice of `other`.
    pub(crate) fn looking_like(self, other: &Rule) -> Rule {
        Rule { appearance: other.appearance.clone(), lattice: other.lattice, ..self }
    }

    fn usual_color(&self, state: u16) -> Rgb {
        match state {
            0 => [0; 3],
            1 => [255; 3],
            _ if self.phase(0).is_of_birth_and_survival() => {
                blend([255, 170, 0], [110, 0, 40], state - 2, self.states - 3)
            }
            _ => {
                // Steps of the golden angle keep any number of hues apart.
                let hue = (f32::from(state - 2) * 137.5 + 205.0) % 360.0;
                let [rgb @ .., _] = csscolorparser::Color::from_hsva(hue, 0.8, 1.0, 1.0).to_rgba8();
                rgb
            }
        }
    }
}

/// The colour `step` of `steps` along the way from `from` to `to`.
pub(super) fn blend(from: Rgb, to: Rgb, step: u16, steps: u16) -> Rgb {
    let share = f32::from(step) / f32::from(steps.max(1));
    [0, 1, 2]
        .map(|at| (f32::from(from[at]) * (1.0 - share) + f32::from(to[at]) * share).round() as u8)
}

/// Colours that are written as `0xrrggbb`.
pub(super) fn from_hex(colors: &[u32]) -> Vec<Rgb> {
    colors.iter().map(|color| [16, 8, 0].map(|shift| (color >> shift) as u8)).collect()
}
