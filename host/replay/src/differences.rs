//! What players would have seen differently, with like differences as one.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    fmt::Write,
};

use mudhost_wire::{Output, SessionId, Update};

use super::count;

const GROUPS_SHOWN: usize = 30;
const EXAMPLE_CHARS: usize = 100;
/// How the host begins what it tells admins, which names builds and so always differs.
const NOTICE: &str = "[mudhost] ";

#[derive(Default)]
pub struct Differences {
    /// By occasion and by what changed.
    groups: HashMap<(String, [Option<String>; 2]), Group>,
}

struct Group {
    times: usize,
    players: BTreeSet<String>,
    /// Before and after. `None` where there was no such line.
    example: [Option<String>; 2],
}

impl Differences {
    /// Compares the output of one transaction. `names` has the players of its sessions.
    pub fn note(&mut self, run: &str, outputs: [&[Output]; 2], names: &HashMap<SessionId, String>) {
        let [mut before, mut after] = outputs.map(lines_by_session);
        let sessions: BTreeSet<_> = before.keys().chain(after.keys()).copied().collect();
        for session in sessions {
            let [mut gone, mut come] =
                [&mut before, &mut after].map(|it| it.remove(&session).unwrap_or_default());
            if gone == come {
                continue;
            }
            gone.retain(|line| {
                come.iter().position(|it| it == line).map(|at| come.remove(at)).is_none()
            });
            if gone.is_empty() && come.is_empty() {
                come.push("(the same lines, in another order)".into());
            }
            for at in 0..gone.len().max(come.len()) {
                let example = [gone.get(at).cloned(), come.get(at).cloned()];
                let key = (run.into(), essence(&example, names));
                let group = self.groups.entry(key).or_insert(Group {
                    times: 0,
                    players: BTreeSet::new(),
                    example,
                });
                group.times += 1;
                group.players.extend(names.get(&session).cloned());
            }
        }
    }

    pub fn list(&self) -> String {
        if self.groups.is_empty() {
            return "\nPlayers would have seen no difference.".into();
        }
        let mut groups: Vec<_> = self.groups.iter().collect();
        groups.sort_by_key(|(key, group)| (std::cmp::Reverse(group.times), *key));
        let mut text = String::from("\nWhat players would have seen differently:");
        for ((run, _), Group { times, players, example }) in groups.iter().take(GROUPS_SHOWN) {
            let players = match players.first() {
                Some(name) if players.len() == 1 => name.clone(),
                _ => count(players.len(), "player"),
            };
            let [before, after] = excerpts(example);
            let _ = write!(text, "\n{times:7}x {run} ({players}): {before} -> {after}");
        }
        if let Some(rest @ [_, ..]) = groups.get(GROUPS_SHOWN..) {
            let lines = count(rest.iter().map(|(_, group)| group.times).sum(), "more line");
            let _ = write!(text, "\n         and {lines}, of {}", count(rest.len(), "kind"));
        }
        text
    }
}

fn lines_by_session(outputs: &[Output]) -> BTreeMap<SessionId, Vec<String>> {
    let mut lines = BTreeMap::<_, Vec<_>>::new();
    for output in outputs {
        let (session, text) = match output {
            Output::Text { session, text } => (session, text.to_string()),
            Output::Prompt { session, prompt: Some(text) } => (session, format!("(prompt) {text}")),
            Output::Update { session, update: Update::Signal { name, data, .. } } => {
                (session, format!("(signal {name}) {data}"))
            }
            Output::Close { session } => (session, "(disconnected)".into()),
            _ => continue,
        };
        if !text.starts_with(NOTICE) {
            lines.entry(*session).or_default().extend(text.lines().map(String::from));
        }
    }
    lines
}

/// The words that differ, whatever numbers and players they name.
fn essence(lines: &[Option<String>; 2], names: &HashMap<SessionId, String>) -> [Option<String>; 2] {
    let general = |word: &str| match word {
        _ if word.contains(|c: char| c.is_ascii_digit()) => "#".to_string(),
        _ if names.values().any(|name| name == word) => "@".into(),
        _ => word.into(),
    };
    let is_break = |c: char| !c.is_alphanumeric();
    let words = |line: &String| -> Vec<String> {
        let pieces = line.split_inclusive(is_break).flat_map(|piece| {
            let word = piece.trim_end_matches(is_break);
            [general(word), piece[word.len()..].into()]
        });
        pieces.filter(|piece| !piece.is_empty()).collect()
    };
    let mut lines = lines.each_ref().map(|line| line.as_ref().map(words));
    // Lines that differ only in a number are known by the words around it.
    if let [Some(before), Some(after)] = &mut lines
        && before != after
    {
        while before.last().is_some() && before.last() == after.last() {
            _ = (before.pop(), after.pop());
        }
        let same = before.iter().zip(&*after).take_while(|(a, b)| a == b).count();
        _ = (before.drain(..same), after.drain(..same));
    }
    lines.map(|words| words.map(|words| words.concat()))
}

/// Of long lines, the part around the first difference.
fn excerpts(lines: &[Option<String>; 2]) -> [String; 2] {
    let [before, after] = lines.each_ref().map(|line| line.as_deref().unwrap_or_default());
    let same = before.chars().zip(after.chars()).take_while(|(a, b)| a == b).count();
    let skipped = same.saturating_sub(EXAMPLE_CHARS / 2);
    lines.each_ref().map(|line| {
        let Some(line) = line else { return "nothing".into() };
        let mut rest = line.chars().skip(skipped);
        let shown: String = rest.by_ref().take(EXAMPLE_CHARS).collect();
        let [start, end] =
            [skipped > 0, rest.next().is_some()].map(|cut| if cut { "..." } else { "" });
        format!("\"{start}{shown}{end}\"")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(pairs: impl IntoIterator<Item = (u64, String, String)>) -> String {
        let names = HashMap::from([(SessionId(0), "Ann".into()), (SessionId(1), "Bob".into())]);
        let mut differences = Differences::default();
        for (session, before, after) in pairs {
            let [before, after] = [before, after]
                .map(|it| [Output::Text { session: SessionId(session), text: it.into() }]);
            differences.note("hit", [&before, &after], &names);
        }
        differences.list().lines().skip(2).map(str::trim).collect::<Vec<_>>().join("\n")
    }

    #[test]
    fn a_thousand_like_differences_are_one_line() {
        let reworded = (0..1000).map(|n| {
            let (who, foe) = (["Ann", "Bob"][n % 2], ["a rat", "the wolf", "an eel"][n % 3]);
            let [before, after] =
                ["hits", "strikes"].map(|verb| format!("Same.\n{who} {verb} {foe} for {n}."));
            (n as u64 % 2, before, after)
        });
        let raised = (0..20)
            .map(|n| (0, format!("You have {n} coins."), format!("You have {} coins.", n + 5)));
        let added = [(1, "Done.".into(), "Done.\nYou feel watched.".into())];
        assert_eq!(
            listed(reworded.chain(raised).chain(added)),
            "1000x hit (2 players): \"Ann hits a rat for 0.\" -> \"Ann strikes a rat for 0.\"\n\
             20x hit (Ann): \"You have 0 coins.\" -> \"You have 5 coins.\"\n\
             1x hit (Bob): nothing -> \"You feel watched.\""
        );
    }
}
