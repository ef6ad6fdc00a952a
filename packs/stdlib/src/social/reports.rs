//! `bug`, `typo` and `idea`, and the staff's queue of them.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::Position;

use super::{account_name, mail, notes::ago};
use crate::{
    language::{first_word, name, words_for},
    needed,
    places::sight,
};

const MOST_OPEN_FROM_ONE: usize = 50;

/// Under its number, padded so that keys are in order.
#[derive(Document, Serialize, Deserialize)]
struct Report {
    kind: String,
    author: Entity,
    signature: String,
    place: String,
    text: String,
    written: Duration,
}

/// A document and not a resource, of which each world would have its own.
#[derive(Document, Default, Serialize, Deserialize)]
struct ReportCount {
    last: u64,
}

pub fn register(pack: &mut Pack) {
    pack.document::<Report>();
    pack.document::<ReportCount>();
    pack.on(mention_queue).priority(Priority::Low);
    for kind in ["bug", "typo", "idea"] {
        pack.command(kind, move |world, call| report(world, call, kind)).exact();
    }
    pack.command("@reports", queue)
        .usage("@reports [bug|typo|idea|close NUMBER [REPLY]]")
        .help("Lists what players have reported, or closes a report.\nA reply goes to its author by mail.")
        .role(Role::Builder);
}

fn key(number: u64) -> String {
    format!("{number:010}")
}

fn open_reports(world: &World) -> Vec<(u64, Report)> {
    let keys = world.document_keys::<Report>("");
    keys.iter().filter_map(|key| Some((key.parse().ok()?, world.document(key)?))).collect()
}

fn line(world: &World, number: u64, report: &Report) -> String {
    let Report { kind, signature, place, text, written, .. } = report;
    format!("{number}. {kind} from {signature} at {place}, {}: {text}", ago(world, *written))
}

fn report(world: &mut World, call: &Call, kind: &str) -> Outcome {
    let question = msg!(world, "report-what", command = words_for(world, "command", kind).first());
    let (author, text) = (call.actor, needed(call, question)?);
    if open_reports(world).iter().filter(|it| it.1.author == author).count() >= MOST_OPEN_FROM_ONE {
        return refuse(msg!(world, "report-too-many", most = MOST_OPEN_FROM_ONE));
    }
    let place = world.target::<Position>(author).map_or("no place".into(), |room| {
        world.get::<Key>(room).map_or_else(|| name(world, room), |it| it.key)
    });
    let last = world.document::<ReportCount>("").unwrap_or_default().last + 1;
    let (signature, written) = (account_name(world, author), world.unix_time());
    let report = Report { kind: kind.into(), author, signature, place, text: text.into(), written };
    for staff in world.players() {
        if staff != author && sight::is_staff(world, staff) {
            world.tell(
                staff,
                Text::new().styled(Color::Magenta, "Report ").plain(line(world, last, &report)),
            );
        }
    }
    world.tell(author, msg!(world, "report-thanks", number = last));
    world.set_document("", ReportCount { last })?;
    world.set_document(&key(last), report)
}

fn queue(world: &mut World, call: &Call) -> Outcome {
    let (verb, rest) = first_word(&call.args);
    if verb == "close" {
        return close(world, call.actor, rest);
    }
    if !["", "bug", "typo", "idea"].contains(&&*verb) {
        return refuse("Type `@reports`, `@reports bug` or `@reports close NUMBER [REPLY]`.");
    }
    let wanted = open_reports(world).into_iter().filter(|it| it.1.kind.starts_with(&verb));
    let lines: Vec<_> = wanted.map(|(number, report)| line(world, number, &report)).collect();
    world.tell(
        call.actor,
        if lines.is_empty() { "No reports are waiting.".into() } else { lines.join("\n") },
    );
    Ok(())
}

fn close(world: &mut World, staff: Entity, typed: &str) -> Outcome {
    let ((number, reply), missing) = (first_word(typed), "No open report has that number.");
    let number = number.parse().ok().or_refuse(missing)?;
    let report: Report = world.document(&key(number)).or_refuse(missing)?;
    world.remove_document::<Report>(&key(number));
    world.tell(staff, format!("Report {number} is closed."));
    if reply.is_empty() {
        return Ok(());
    }
    let letter = format!("{}\n{reply}", msg!(world, "report-quoted", text = report.text));
    let subject = msg!(world, "report-subject", kind = report.kind).into();
    match mail::send(world, staff, report.author, subject, &letter)? {
        true => Ok(()),
        false => refuse("Something has stopped your reply, so the report stays open."),
    }
}

fn mention_queue(world: &mut World, login: &mut Event<PlayerConnected>) -> Outcome {
    if sight::is_staff(world, login.player)
        && let waiting @ 1.. = world.document_keys::<Report>("").len()
    {
        world.tell(
            login.player,
            format!(
                "{waiting} report{} from players: type `@reports`.",
                if waiting == 1 { "" } else { "s" }
            ),
        );
    }
    Ok(())
}
