//! A cut at any sync of a deploy leaves one release or the other, in the world and in the folder.

use fastrand::Rng;

use super::{
    disk::Disk,
    folder_from,
    image::{Luck, Synced},
    luck,
};
use crate::{
    deploying::{deploy, files, town, words},
    rig::fixtures::{mischief, mischief_v2, tavern},
};

#[test]
fn a_deploy_that_is_cut_short_is_completed_or_discarded() {
    let old = town(&[("gate", "Old")]).with(&mischief("")).with(&tavern(""));
    let new = town(&[("gate", "New")]).with(&mischief_v2(""));
    new.write("packs/town/assets/maps/gate.txt", "You are here.");
    let releases = [(files(&old), "Old", mischief("")), (files(&new), "New", mischief_v2(""))];
    let (mut server, mut disk) = Disk::under(old);
    disk.during(|| {
        server.start();
        server.ctl("raise");
    });
    let (mut images, mut dice) = (Vec::new(), Rng::with_seed(1));
    let cut = |synced: &mut Synced, _: &_| images.push(synced.cut(luck(&mut dice)));
    disk.watching(|| deploy(&server, &new, &[]), cut).succeeds();
    // Until a release is pending, nothing that a start reads has changed.
    let pending = std::path::Path::new("state/releases/pending.json");
    images.retain(|image| image.contains_key(pending));
    images.push(disk.synced.cut(Luck::None));

    let (mut outcomes, mut half_written) = (Vec::new(), 0);
    for (index, image) in images.iter().enumerate() {
        let copy = folder_from(image);
        half_written += usize::from(releases.iter().all(|it| it.0 != files(&copy)));
        // Whatever comes first afterwards finishes it.
        if index % 3 == 1 {
            copy.run(&["backup", "game.tar.gz"]).succeeds();
            assert!(releases.iter().any(|it| it.0 == files(&copy)));
        }
        let copy = copy.started();
        let found = releases.iter().find(|it| it.0 == files(&copy));
        let (_, sign, library) = found.unwrap_or_else(|| panic!("{:#?}", files(&copy)));
        assert_eq!(words(&copy, "gate"), *sign);
        assert_eq!(copy.pack("mischief")["build"], library.hash());
        assert_eq!(copy.ctl("tally"), "1");
        assert!(!copy.log().contains("swapped to"), "the start has swapped:\n{}", copy.log());
        outcomes.push(*sign);
    }
    assert!(half_written > 0 && outcomes.contains(&"Old") && outcomes.ends_with(&["New"]));
}
