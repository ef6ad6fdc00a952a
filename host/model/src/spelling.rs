//! Suggestions for mistyped words.

/// The candidate closest to `word`, if any is close. The first wins a tie.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let length = word.chars().count();
    let allowed = most_slips(length);
    (candidates.into_iter())
        .filter(|candidate| candidate.chars().count().abs_diff(length) <= allowed)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed && distance < length)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

fn most_slips(length: usize) -> usize {
    if length <= 5 { 1 } else { 2 }
}

/// As [`nearest`], other than `word` itself, among more candidates than can be looked at one by
/// one. `first_from` gives the first that is not before some bytes.
pub fn nearest_sorted<'a>(
    word: &str,
    first_from: impl Fn(&[u8]) -> Option<&'a str>,
) -> Option<&'a str> {
    let letters: Vec<_> = word.to_lowercase().chars().collect();
    (0..letters.len().min(most_slips(letters.len()) + 1)).find_map(|allowed| {
        let mut start = Vec::new();
        loop {
            let candidate = first_from(&start)?;
            start = match compare(&letters, candidate, allowed) {
                Likeness::Near if candidate != word => return Some(candidate),
                // No text has this byte, so it comes after all that begin so.
                Likeness::FarFrom(length) => [&candidate.as_bytes()[..length], &[0xff]].concat(),
                _ => [candidate.as_bytes(), &[0]].concat(),
            };
        }
    })
}

enum Likeness {
    Near,
    Far,
    /// So is whatever else begins with this many of its bytes.
    FarFrom(usize),
}

/// By the same distance as `strsim::osa_distance`, which cannot say where a candidate was lost.
fn compare(word: &[char], candidate: &str, allowed: usize) -> Likeness {
    let mut row: Vec<_> = (0..=word.len()).collect();
    let (mut above, mut two_above, mut previous) = (row.clone(), row.clone(), None);
    for (offset, written) in candidate.char_indices() {
        for letter in written.to_lowercase() {
            (two_above, above, row) = (above, row, two_above);
            row[0] = above[0] + 1;
            for (at, &wanted) in word.iter().enumerate() {
                let replaced = above[at] + usize::from(wanted != letter);
                row[at + 1] = replaced.min(above[at + 1] + 1).min(row[at] + 1);
                if at > 0 && word[at - 1] == letter && previous == Some(wanted) {
                    row[at + 1] = row[at + 1].min(two_above[at - 1] + 1);
                }
            }
            previous = Some(letter);
        }
        if row.iter().all(|&distance| distance > allowed) {
            return Likeness::FarFrom(offset + written.len_utf8());
        }
    }
    if row[word.len()] <= allowed { Likeness::Near } else { Likeness::Far }
}

/// The end of an error message: a suggestion, or nothing.
pub fn hint<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    suggest(nearest(word, candidates))
}

/// As [`hint`], for a suggestion that has been found.
pub fn suggest(near: Option<&str>) -> String {
    near.map_or_else(String::new, |near| format!("; did you mean `{near}`?"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sorted_search_finds_what_a_look_at_each_does() {
        let words = |length: u32| {
            let letters = ['a', 'B', 'é'];
            let spell =
                move |it: usize| (0..length).map(move |at| letters[it / 3usize.pow(at) % 3]);
            (0..3usize.pow(length)).map(move |it| spell(it).collect::<String>())
        };
        let mut known: Vec<_> = (1..8).flat_map(words).step_by(97).collect();
        known.sort();
        let first_from = |start: &[u8]| {
            known.get(known.partition_point(|it| it.as_bytes() < start)).map(String::as_str)
        };
        for word in (0..7).flat_map(words) {
            let others = known.iter().map(String::as_str).filter(|&it| it != word);
            assert_eq!(nearest_sorted(&word, first_from), nearest(&word, others), "{word}");
        }
    }
}
