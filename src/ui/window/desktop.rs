//! Whether there is a screen, and how large it is.

use macroquad::miniquad::conf::{LinuxBackend, Platform, WaylandDecorations};

/// Assumed where the system is not asked.
const USUAL_SCREEN: [f32; 2] = [1920.0, 1080.0];
/// Room for a title bar and a task bar.
const DECORATIONS: f32 = 80.0;
/// A window that has to shrink keeps at least this much of each side.
const SLIMMEST: f32 = 200.0;

#[derive(Clone, Copy)]
pub(crate) struct Desktop {
    /// In the screen's own pixels, if known.
    screen: Option<[f32; 2]>,
    wayland: bool,
}

impl Desktop {
    /// The desktop that a window would open on, or why there is none.
    #[cfg(all(unix, not(target_os = "macos")))]
    pub fn find() -> Result<Desktop, String> {
        use x11rb::connection::Connection;

        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        match x11rb::connect(None) {
            Ok((connection, screen)) => {
                let screen = connection.setup().roots.get(screen);
                let screen =
                    screen.map(|root| [root.width_in_pixels, root.height_in_pixels].map(f32::from));
                // An X server resets when its last client leaves, and turns the next away meanwhile.
                std::mem::forget(connection);
                Ok(Desktop { screen, wayland: false })
            }
            Err(_) if is_set("WAYLAND_DISPLAY") => Ok(Desktop { screen: None, wayland: true }),
            Err(cause) if is_set("DISPLAY") => {
                Err(format!("the display does not answer ({cause})"))
            }
            Err(_) => Err("there is no display".to_owned()),
        }
    }

    /// The desktop that a window would open on, or why there is none.
    #[cfg(not(all(unix, not(target_os = "macos"))))]
    pub fn find() -> Result<Desktop, String> {
        match std::env::var_os("SSH_CONNECTION") {
            Some(_) => Err("there is no display".to_owned()),
            None => Ok(Desktop { screen: None, wayland: false }),
        }
    }

    pub(super) fn platform(self) -> Platform {
        let linux_backend =
            if self.wayland { LinuxBackend::WaylandOnly } else { LinuxBackend::X11Only };
        // With libdecor 0.1, which Debian 12 has, miniquad fails to open the window.
        let wayland_decorations = WaylandDecorations::ServerWithMiniquadFallback;
        Platform {
            linux_backend,
            wayland_decorations,
            linux_wm_class: "rulelab",
            ..Platform::default()
        }
    }

    /// Wayland ignores this, and the view fits the board into the window that there is.
    pub(super) fn resize_window(self, wanted: [f64; 2], scale: f32) {
        let pixels_to_a_point = if cfg!(target_os = "macos") { 1.0 } else { scale };
        let screen = self.screen.map_or(USUAL_SCREEN, |screen| screen.map(|side| side / scale));
        let [width, height] =
            [0, 1].map(|axis| ((wanted[axis] as f32).min(screen[axis]) * pixels_to_a_point) as u32);
        macroquad::miniquad::window::set_window_size(width, height);
    }

    /// `wanted`, or if the screen is too small for that, the largest window of the same shape.
    /// Sizes are in points of `scale` pixels.
    pub(super) fn fit(self, wanted: [f64; 2], scale: f32) -> [f32; 2] {
        let screen = self.screen.map_or(USUAL_SCREEN, |screen| screen.map(|side| side / scale));
        let [width, height] = wanted.map(|side| side.ceil() as f32);
        if width <= screen[0] && height <= screen[1] {
            return [width, height];
        }
        let shrink = (screen[0] / width).min((screen[1] - DECORATIONS) / height);
        [width, height].map(|side| (side * shrink).floor().max(side.min(SLIMMEST)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_shrinks_only_if_the_screen_is_too_small() {
        let desktop = Desktop { screen: Some([1920.0, 1080.0]), wayland: false };
        assert_eq!(desktop.fit([640.0, 640.0], 1.0), [640.0, 640.0]);
        assert_eq!(desktop.fit([640.0, 640.0], 2.0), [460.0, 460.0]);
        assert_eq!(desktop.fit([32768.0, 32768.0], 1.0), [1000.0, 1000.0]);
        assert_eq!(desktop.fit([800.0, 80000.0], 1.0), [200.0, 1000.0]);
    }
}
