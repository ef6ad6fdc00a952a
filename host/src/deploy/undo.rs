//! Makes a release of the files that the last deploy replaced.

use mudhost_config::{Folder, text_file};
use mudhost_content::folder::pack_home;
use mudhost_deploy::{
    releases::{EXPORTED, FileId, Listing, Release, Releases},
    scripts_in,
};
use mudhost_gateway::control;
use mudhost_model::{Manifest, SourceFile, library_path};
use mudhost_native::kept_path;

use super::{
    Proposal,
    git::Repository,
    listing::{self, find},
    local_changes, new_id,
};
use crate::Result;

pub fn propose(live: &Folder, releases: &Releases) -> Result<Proposal> {
    let mut earlier = releases.current()?.map(|current| current.earlier).unwrap_or_default();
    let target = earlier.pop().ok_or("there is no earlier release to return to")?;
    let mut paths = listing::paths(live, target.has_sources)?;
    paths.extend(target.files.keys().cloned().chain(target.lacks).chain(releases.exported()));
    let replaced = listing::read(live, releases, paths)?;
    let source = format!("the return to {}", target.source.trim_start_matches("the return to "));
    let mut release = Release { id: new_id(), source, files: target.files, replaced, earlier };

    let mut conflicts = Vec::from_iter(carry_exports_back(releases, &mut release)?);
    if let Some((repository, head)) = Repository::at(live.root()).zip(target.head.as_ref()) {
        let commit = &head.commit;
        conflicts.extend(local_changes::uncommitted(
            live,
            releases,
            &release,
            &repository,
            commit,
        )?);
    }
    let notes = Vec::from_iter(local_changes::note(releases, &release)?);
    Ok(Proposal { release, head: target.head, conflicts, notes })
}

/// What builders have exported since the deploy is part of the world as it is now, so it is merged
/// into the earlier files. Returns why that cannot be done for some.
fn carry_exports_back(releases: &Releases, release: &mut Release) -> Result<Option<String>> {
    let mut unmerged = Vec::new();
    for (record, name) in local_changes::exported_files(release) {
        let read = |id: Option<_>| id.map_or(Ok(Vec::new()), |id| releases.read(id));
        let (base, now) =
            (read(release.replaced.get(&record))?, read(release.replaced.get(&name))?);
        let earlier = read(release.files.get(&name))?;
        match diffy::merge_bytes(&base, &now, &earlier) {
            Ok(merged) if merged == earlier => {}
            Ok(merged) => {
                release.files.insert(name, releases.add(&merged, false)?);
                release.files.insert(record, releases.add(&earlier, false)?);
            }
            Err(_) => unmerged.push(name),
        }
    }
    Ok((!unmerged.is_empty()).then(|| {
        format!(
            "edits that were exported since the deploy do not merge with the earlier files:\n  {}\n\
             {}",
            unmerged.join("\n  "),
            local_changes::OVERWRITE
        )
    }))
}

/// A folder's files, but with the builds that run in place of any that the game has refused. An
/// undo would only have them refused again.
pub fn as_it_runs(live: &Folder, releases: &Releases, files: &Listing) -> Result<Listing> {
    let mut files = files.clone();
    files.retain(|path, _| !path.starts_with(EXPORTED));
    for pack in control::status(live).map(|status| status.packs).unwrap_or_default() {
        let [library, manifest] =
            ["packs/", "manifests/"].map(|it| find(&files, it, &pack.name).cloned());
        let scripts = listing::scripts_of(&files, &pack.name);
        let Some(version) = pack.version else {
            if !matches!(pack.state.as_str(), "disabled" | "unloaded") {
                let paths = library.iter().chain(&manifest).chain(&scripts);
                paths.for_each(|path| _ = files.remove(path));
            }
            continue;
        };
        let written: Listing = scripts.iter().filter_map(|it| files.remove_entry(it)).collect();
        let Some(hash) = pack.build else { continue };
        let (kept, name) = (kept_path(&live.builds(), &hash), &pack.name);
        let has_scripts = if let Some(sources) = scripts_in(&kept) {
            library.iter().for_each(|path| _ = files.remove(path));
            let home = pack_home(live, name).unwrap_or_else(|| live.packs().join(name));
            for SourceFile { path, text } in sources.files {
                let path = path.replacen(&format!("packs/{name}"), &live.show(&home), 1);
                // The file itself has its own encoding and line ends.
                let same =
                    written.get(&path).filter(|id| text_of(releases, id).as_ref() == Ok(&text));
                let id = same.cloned().map_or_else(|| releases.add(text.as_bytes(), false), Ok)?;
                files.insert(path, id);
            }
            true
        } else {
            let library = library.unwrap_or_else(|| library_path(name));
            if files.get(&library).is_none_or(|id| id.hash() != hash) {
                files.insert(library, releases.add_file(&kept)?);
            }
            false
        };
        let is_running = |path: &String| {
            let text = text_of(releases, &files[path]);
            let parsed =
                text.and_then(|text| Manifest::parse(SourceFile { path: path.clone(), text }));
            parsed.is_ok_and(|it| it.version().to_string() == version)
        };
        if manifest.as_ref().is_some_and(is_running) {
            continue;
        }
        // Without the file, the manifest inside a library is read. Scripts have none.
        manifest.iter().for_each(|path| _ = files.remove(path));
        if has_scripts && let Some(text) = mudhost_engine::running_manifest(live, name)? {
            let path = manifest.unwrap_or_else(|| format!("manifests/{name}.toml"));
            files.insert(path, releases.add(text.as_bytes(), false)?);
        }
    }
    Ok(files)
}

fn text_of(releases: &Releases, id: &FileId) -> std::result::Result<String, String> {
    text_file::decode(&releases.read(id)?)
}
