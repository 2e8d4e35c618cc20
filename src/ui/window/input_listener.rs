//! Tells an idle window that input is waiting.
//!
//! miniquad reads input only between frames, and cannot be woken for a new generation if it waits
//! for input instead. Under X11 a second connection can listen to the same window, which matters
//! most there: drawn by the CPU or over a network, frames are too dear to poll with.

#[cfg(all(unix, not(target_os = "macos")))]
pub(super) use x11::InputListener;

#[cfg(not(all(unix, not(target_os = "macos"))))]
pub(super) struct InputListener;

#[cfg(not(all(unix, not(target_os = "macos"))))]
impl InputListener {
    pub fn new() -> Option<InputListener> {
        None
    }

    pub fn attach(&self) {}

    pub fn has_input(&self) -> bool {
        false
    }
}

#[cfg(all(unix, not(target_os = "macos")))]
mod x11 {
    use x11rb::connection::Connection;
    use x11rb::protocol::xproto::{
        AtomEnum, ChangeWindowAttributesAux, ConnectionExt, EventMask, Window,
    };
    use x11rb::rust_connection::RustConnection;

    /// A window manager puts this many frames around a window at most.
    const NESTING: u32 = 3;

    pub struct InputListener {
        connection: RustConnection,
        root: Window,
        /// miniquad does not say which window is ours, so it is the one that is not among these.
        earlier: Vec<Window>,
    }

    impl InputListener {
        /// To be called before the window opens.
        pub fn new() -> Option<InputListener> {
            let (connection, screen) = x11rb::connect(None).ok()?;
            let root = connection.setup().roots.get(screen)?.root;
            let listener = InputListener { connection, root, earlier: Vec::new() };
            Some(InputListener { earlier: listener.windows(root, NESTING), ..listener })
        }

        /// To be called once it is open.
        pub fn attach(&self) {
            // Only one client may listen for buttons, but the pointer moves before it clicks.
            let events = EventMask::KEY_PRESS
                | EventMask::POINTER_MOTION
                | EventMask::STRUCTURE_NOTIFY
                | EventMask::EXPOSURE;
            let listen = ChangeWindowAttributesAux::new().event_mask(events);
            for window in self.windows(self.root, NESTING) {
                if !self.earlier.contains(&window) {
                    let _ = self.connection.change_window_attributes(window, &listen);
                }
            }
            let _ = self.connection.flush();
        }

        /// Whether anything has happened to the window since the last call.
        pub fn has_input(&self) -> bool {
            std::iter::from_fn(|| self.connection.poll_for_event().ok()?).count() > 0
        }

        /// The windows of rulelab's class below `parent`.
        fn windows(&self, parent: Window, depth: u32) -> Vec<Window> {
            let tree = self.connection.query_tree(parent).ok().and_then(|asked| asked.reply().ok());
            let found = tree.into_iter().flat_map(|tree| tree.children).flat_map(|child| {
                let class = self.connection.get_property(
                    false,
                    child,
                    AtomEnum::WM_CLASS,
                    AtomEnum::ANY,
                    0,
                    8,
                );
                match class.ok().and_then(|asked| asked.reply().ok()).map(|class| class.value) {
                    Some(class) if class.starts_with(b"rulelab") => vec![child],
                    Some(class) if class.is_empty() && depth > 0 => self.windows(child, depth - 1),
                    _ => Vec::new(),
                }
            });
            found.collect()
        }
    }
}
