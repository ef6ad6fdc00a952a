//! The bytes that recent texts have come to on each kind of screen. News goes to many players, and
//! a room is looked at again and again.

use std::{cell::RefCell, hash::BuildHasher};

use foldhash::fast::RandomState;
use mudhost_text::Text;

use crate::render::Screen;

/// A text has one place, and takes it from whichever was there.
const PLACES: usize = 1024;
const LONGEST_TEXT: usize = 4096;

#[derive(Default)]
struct Kept {
    screen: Option<Screen>,
    text: String,
    bytes: Vec<u8>,
}

thread_local! {
    static RECENT: (RandomState, RefCell<Vec<Kept>>) =
        (RandomState::default(), RefCell::new((0..PLACES).map(|_| Kept::default()).collect()));
}

/// Appends what `render` does, which must follow from the screen and the text alone.
pub fn render_once(
    screen: Screen,
    text: &Text,
    out: &mut Vec<u8>,
    render: impl FnOnce(&mut Vec<u8>),
) {
    let text = text.as_encoded();
    if text.len() > LONGEST_TEXT {
        return render(out);
    }
    RECENT.with(|(hasher, recent)| {
        let place = hasher.hash_one((text, screen.width, screen.color as u8)) as usize % PLACES;
        let kept = &mut recent.borrow_mut()[place];
        if kept.screen != Some(screen) || kept.text != text {
            // A panic must leave nothing half made.
            kept.screen = None;
            kept.bytes.clear();
            render(&mut kept.bytes);
            text.clone_into(&mut kept.text);
            kept.screen = Some(screen);
        }
        // With room for a line break and a prompt.
        out.reserve(kept.bytes.len() + 64);
        out.extend_from_slice(&kept.bytes);
    });
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::Colors;

    #[test]
    fn bytes_are_used_again_only_for_the_same_text_and_screen() {
        let plain = Screen {
            width: 80,
            color: Colors::Sixteen,
            ascii: false,
            encoding: None,
            spoken: false,
            links: false,
        };
        let renderings = Cell::new(0);
        let check = |screen: Screen, words: &str| {
            let (mut out, expected) =
                (Vec::new(), format!("{words} {}", screen.links).into_bytes());
            render_once(screen, &words.into(), &mut out, |out| {
                renderings.set(renderings.get() + 1);
                out.extend(&expected);
            });
            assert_eq!(out, expected);
        };
        (0..2).for_each(|_| check(plain, "A room."));
        assert_eq!(renderings.get(), 1);
        check(Screen { links: true, ..plain }, "A room.");
        (0..PLACES * 2).for_each(|number| check(plain, &number.to_string()));
    }
}
