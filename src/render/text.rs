//! The fonts of captions and charts. They are built in, so a picture is the same on every machine.

use std::sync::Once;

use epaint_default_fonts::{HACK_REGULAR, UBUNTU_LIGHT};
use plotters::style::{FontStyle, register_font};

/// Digits of one width keep a caption steady from frame to frame.
pub(super) const CAPTION_FONT: &str = "monospace";
pub(super) const CHART_FONT: &str = "sans-serif";

pub(super) fn load_fonts() {
    static LOADED: Once = Once::new();
    LOADED.call_once(|| {
        for (name, font) in [(CAPTION_FONT, HACK_REGULAR), (CHART_FONT, UBUNTU_LIGHT)] {
            assert!(
                register_font(name, FontStyle::Normal, font).is_ok(),
                "the built-in fonts are whole"
            );
        }
    });
}
