//! Whether one name could be taken for another, by the skeletons of Unicode's UTS #39.

use mudhost_text::{fold, spelled_out};
use unicode_normalization::UnicodeNormalization;
use unicode_security::skeleton;

/// The ways in which a name can look: as it is, and spelled out, as `Juergen` is `Jürgen`.
pub struct Likeness(Vec<Spelling>);

impl Likeness {
    pub fn of(name: &str) -> Self {
        let spelled = spelled_out(name);
        Self([name].into_iter().chain(spelled.as_deref()).map(Spelling::of).collect())
    }

    /// Two names that resemble each other have one of these in common.
    pub fn keys(&self) -> Vec<String> {
        self.0.iter().flat_map(Spelling::keys).collect()
    }

    pub fn resembles(&self, other: &Self) -> bool {
        self.compare(other, |own, other| own == other)
    }

    /// Whether `fits` holds for any look of this and any of the other.
    pub fn compare(&self, other: &Self, fits: impl Fn(&str, &str) -> bool) -> bool {
        self.0.iter().any(|own| other.0.iter().any(|other| own.compare(other, &fits)))
    }
}

struct Spelling {
    /// It is in a-z, but for accents.
    is_latin: bool,
    /// The skeletons of the name as it is written, with a capital, in lower case, and in capitals.
    /// Case matters to them: `Н` looks like `H`, and `н` does not look like `h`.
    looks: [String; 4],
}

impl Spelling {
    fn of(name: &str) -> Self {
        let (written, lower): (String, _) = (name.nfkc().collect(), fold(name));
        let (first, rest) = written.split_at(written.ceil_char_boundary(1));
        let (capitalised, upper) = (first.to_uppercase() + rest, lower.to_uppercase());
        let looks = [&written, &capitalised, &lower, &upper].map(|it| {
            // Twice, as a small letter may have a skeleton that its capital has not.
            skeleton(&skeleton(it).collect::<String>().to_lowercase()).collect()
        });
        Self { is_latin: lower.is_ascii(), looks }
    }

    /// As `I` looks like `l`, the two letters are one here, so that no mix of cases gets by.
    fn keys(&self) -> [String; 4] {
        self.looks.each_ref().map(|it| it.replace('l', "i"))
    }

    fn compare(&self, other: &Self, fits: impl Fn(&str, &str) -> bool) -> bool {
        let any = |own: &[String], others: &[String]| {
            own.iter().any(|own| others.iter().any(|other| fits(own, other)))
        };
        match self.is_latin && other.is_latin {
            // `Mei` and `Mel` are alike only in capitals, in which neither is shown.
            true => any(&self.looks[..3], &other.looks[..3]),
            false => any(&self.keys(), &other.keys()),
        }
    }
}
