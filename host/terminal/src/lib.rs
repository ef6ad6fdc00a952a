//! A client's protocol without its socket: telnet, players' settings, and the rendering of styled
//! text as ANSI or as the spans of the web client.
//!
//! It does no I/O and reads no clock. Above it there are only [`ClientInput`] and [`ClientOutput`].

pub mod bytes;
mod encoding;
mod messages;
mod render;
mod rendered;
pub mod settings;
mod spans;
mod spellings;
pub mod telnet;

pub use encoding::LegacyEncoding;
pub use messages::{ActiveSettings, ClientInput, ClientOutput};
pub use render::Screen;
pub use settings::{Capabilities, Colors, Prompt, Settings};
pub use spans::spans;
pub use telnet::{TelnetEvent, Terminal};

#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}

#[cfg(test)]
fn english() -> &'static mudhost_language::Catalogue {
    use mudhost_language::Catalogue;
    static ENGLISH: std::sync::OnceLock<Catalogue> = std::sync::OnceLock::new();
    ENGLISH.get_or_init(|| Catalogue::of_host(<_>::default()))
}
