//! The keys that say how pictures and video look.

use super::value::Raw;
use super::{Config, Given};
use crate::base::Result;

const USUAL_CAPTION: &str = "generation {generation}";
const LONGEST_CAPTION: usize = 200;
const BLANKS: [&str; 4] = ["generation", "population", "rule", "seed"];

macro_rules! choices {
    ($($type:ident { $($variant:ident = $name:literal),+ })+) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum $type { $($variant),+ }

        impl $type {
            pub(super) const ALL: [$type; [$($name),+].len()] = [$($type::$variant),+];

            pub(super) fn name(self) -> &'static str {
                match self { $($type::$variant => $name),+ }
            }
        }
    )+};
}

choices! {
    PictureStyle { Plain = "plain", Lesson = "lesson" }
    View { Grid = "grid", Fit = "fit", Follow = "follow" }
    ColorBy { State = "state", Age = "age", Activity = "activity" }
}

/// `[picture]`, with the defaults of its style.
#[derive(Clone)]
pub(crate) struct PictureKeys {
    pub view: View,
    pub margin: u64,
    pub size: Option<u32>,
    pub grid_lines: bool,
    pub caption: Option<String>,
    pub coloring: ColorBy,
}

impl Config {
    pub(crate) fn picture(&self) -> PictureKeys {
        let is_lesson = self.get(|keys| &keys.picture_style) == Some(&PictureStyle::Lesson);
        let caption = self
            .get(|keys| &keys.caption)
            .map_or(if is_lesson { "true" } else { "false" }, |text| text);
        PictureKeys {
            view: self.get(|keys| &keys.view).copied().unwrap_or(if is_lesson {
                View::Fit
            } else {
                View::Grid
            }),
            margin: self.get(|keys| &keys.margin).copied().unwrap_or(if is_lesson { 2 } else { 0 }),
            size: self.get(|keys| &keys.picture_size).copied().or(is_lesson.then_some(640)),
            grid_lines: self.get(|keys| &keys.grid_lines).copied().unwrap_or(is_lesson),
            caption: match caption {
                "false" => None,
                "true" => Some(USUAL_CAPTION.to_owned()),
                text => Some(text.to_owned()),
            },
            coloring: self.get(|keys| &keys.coloring).copied().unwrap_or(ColorBy::State),
        }
    }
}

impl Given<Raw> {
    pub(super) fn caption(&self) -> Result<String> {
        let text = self.text("true, false or text")?.value;
        let blanks = text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
        if let Some(unknown) = blanks.into_iter().find(|blank| !BLANKS.contains(blank)) {
            let error = self.origin.error(format!("a caption cannot show `{{{unknown}}}`"));
            return Err(error.help(format!("it can show {{{}}}", BLANKS.join("}, {"))));
        } else if text.chars().count() > LONGEST_CAPTION {
            return Err(self.expected(format!("at most {LONGEST_CAPTION} characters")));
        }
        Ok(text)
    }
}
