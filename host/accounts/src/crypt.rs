//! The hashes of crypt(3), as old servers stored them.

use pwhash::unix::crypt;

/// The cost of a SHA hash grows with the square of the password's length.
const LONGEST_PASSWORD: usize = 256;
/// Twenty times the usual. One thread checks every login.
const MOST_ROUNDS: u32 = 100_000;
/// CircleMUD keeps 10 letters of a DES hash, of which 8 are its digest, and tbaMUD 30 of any hash.
const SHORTEST_DIGEST: usize = 8;

/// Whether `stored` is a DES, `$1$`, `$5$` or `$6$` hash, or enough of the start of one.
pub fn is_usable(stored: &str) -> bool {
    setting(stored).is_some()
}

pub fn verify(password: &str, stored: &str) -> bool {
    let Some(setting) = setting(stored).filter(|_| password.len() <= LONGEST_PASSWORD) else {
        return false;
    };
    crypt(password, setting).is_ok_and(|hash| {
        let differences = hash.bytes().zip(stored.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
        hash.len() >= stored.len() && differences == 0
    })
}

/// All that comes before the digest.
fn setting(stored: &str) -> Option<&str> {
    let is_encoded =
        |it: &str| it.bytes().all(|it| it.is_ascii_alphanumeric() || b"./".contains(&it));
    let is_cheap = |rounds: &str| {
        let rounds = rounds.strip_prefix("rounds=").and_then(|it| it.parse::<u32>().ok());
        rounds.is_some_and(|it| it <= MOST_ROUNDS)
    };
    let (salt, digest) = match stored.split('$').collect::<Vec<_>>()[..] {
        [des] if des.len() <= 13 => des.split_at_checked(2)?,
        ["", "1" | "5" | "6", salt, digest] => (salt, digest),
        ["", "5" | "6", rounds, salt, digest] if is_cheap(rounds) => (salt, digest),
        _ => return None,
    };
    (is_encoded(salt) && is_encoded(digest) && digest.len() >= SHORTEST_DIGEST)
        .then(|| &stored[..stored.len() - digest.len()])
}
