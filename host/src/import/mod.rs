//! `mudhost import`.

mod arrivals;
mod former;
mod install;

use mudhost_circle::{Options, Pack, Report};
use mudhost_config::Folder;
use mudhost_content::manifests;
use mudhost_model::{Manifest, SourceFile, library_path};

use self::former::Former;
use crate::{
    Result,
    cli::ImportCommand,
    new::{self, way_in},
    output::say,
    stock,
};

const NEEDS: [&str; 2] = ["diku", "dg-scripts"];

pub fn import(folder: &Folder, command: ImportCommand) -> Result<()> {
    let (convert, arguments): (fn(&_, &_, &_) -> _, _) = match command {
        ImportCommand::Circle(it) => (mudhost_circle::import, it),
        ImportCommand::Rom(it) => (mudhost_circle::import_rom, it),
        ImportCommand::Other(words) => {
            return Err(format!(
                "the format {:?} is unsupported; `import circle` reads CircleMUD, tbaMUD and \
                 DikuMUD, and `import rom` reads ROM and Merc",
                words[0]
            )
            .into());
        }
    };
    let name = arguments.name;
    let former = Former::find(folder, &name)?;
    match &former {
        Some(former) if arguments.replace => former.check_unedited(arguments.force)?,
        Some(_) => {
            let advice = "give --replace to import it again, or choose another name";
            return Err(format!("packs/{name} already exists; {advice}").into());
        }
        None if NEEDS.contains(&&*name) || name == "classic-rpg" => {
            return Err(
                format!("{name:?} is a stock pack that it needs; choose another name").into()
            );
        }
        None => new::name::check(folder, &name, new::Sort::Data)?,
    }
    let options = Options {
        start: arguments.start,
        encoding: arguments.encoding,
        color_marks: arguments.color_marks,
        load_chance: arguments.load_chance,
        meanings: arguments.meaning,
        server_source: arguments.server_source,
        kits: former.as_ref().map(Former::kits).unwrap_or_default(),
    };
    let mut pack = convert(&arguments.source, &name, &options)?;
    if let Some(former) = former.as_ref().filter(|_| !arguments.force) {
        former.check_as_whole(&pack)?;
    }
    let lacking = stock::turn_on(folder, &NEEDS, !arguments.no_build)?;
    let is_parted = former.as_ref().is_some_and(Former::lacks_gateway);
    let way = join(folder, &name, &mut pack, is_parted)?;
    arrivals::screen(folder, &name, &mut pack)?;
    let notes = match &former {
        Some(former) => install::replace(folder, former, &pack)?,
        None => install::first(folder, &name, &pack).map(|()| Vec::new())?,
    };

    let done = if former.is_some() { "Rewrote" } else { "Made" };
    say(format_args!("{done} the pack {name}, in packs/{name}/:"));
    pack.counts.iter().for_each(|(what, count)| say(format_args!("{count:>7} {what}")));
    if pack.report.entries().next().is_some() {
        say(format_args!("\nLeft out or changed; packs/{name}/{} names each:", Report::FILE));
    }
    for (what, things) in pack.report.entries() {
        say(format_args!("{:>7} {what}", things.len()));
    }
    if !pack.report.assumptions().is_empty() {
        say("\nAssumed:");
    }
    pack.report.assumptions().iter().for_each(|it| say(format_args!("  {it}")));
    say("");
    notes.iter().chain(&lacking).for_each(say);
    say("`mudhost check` checks it.");
    say(way);
    say(format_args!(
        "To start new characters there, put this in mudhost.toml:\n\n  \
         [packs.stdlib]\n  starting_room = \"{name}:room-{}\"",
        pack.start
    ));
    arrivals::bring(folder, &name, pack.arrivals)
}

/// Leads an exit of the game to the pack's gateway. Gives the sentence that says how to get there.
fn join(folder: &Folder, name: &str, pack: &mut Pack, is_parted: bool) -> Result<String> {
    if is_parted {
        pack.join_to(None, name);
        return Ok(format!("Nothing leads there, as the pack had no {}.", Pack::GATEWAY_FILE));
    }
    // A folder that is no game yet may become the stock one.
    let mut room = Some(Pack::USUAL_WAY_IN.to_string());
    if way_in::has_pack(folder, "stdlib") {
        let (key, needs) = way_in::find(folder).map(|it| (it.room, it.needs)).unzip();
        let source = SourceFile { path: manifests::path(name), text: pack.manifest.clone() };
        let manifest = manifests::with_needs(Manifest::parse(source)?, &needs.unwrap_or_default());
        (pack.manifest, room) = (manifest.source.text, key);
    }
    // A command comes before an exit, even where only its start is typed.
    let is_taken = new::name::holder_of(folder, |word| word.starts_with(name)).is_some();
    let exit = if is_taken { format!("{name}-gate") } else { name.into() };
    pack.join_to(room.as_deref(), &exit);
    // Until the packs are built, their commands are not known.
    let is_built = folder.root().join(library_path("stdlib")).exists();
    let typed = if is_built { exit } else { format!("go {exit}") };
    Ok(match room.as_deref() {
        Some(Pack::USUAL_WAY_IN) => {
            format!("To walk there, type `{typed}` in the village square, and go north.")
        }
        Some(room) => format!("To walk there, type `{typed}` in {room}, and go north."),
        None => "Nothing leads there, as no data file has this game's starting room.".into(),
    })
}
