use crate::{area, check, check_listed, folder_of, import_as, imported};

#[test]
fn areas_of_rom_and_merc_are_converted() {
    let pack = imported("rom");
    check(
        &pack,
        r#"
        entity.zone-5.Description.name = "The Quay"
        entity.zone-6.Description.name = "The Sail Loft"
        entity.room-500.Room.doors = { up = "door-500-up" }
        entity.room-500.Stocked.with = [{ template = "mob-500" }, { template = "obj-502-kit-1" }]
        entity.room-600.zone = "zone-6"
        entity.door-500-up.tags = ["pickproof"]
        template.obj-502-kit-1.Stocked.with = [{ template = "obj-501", count = 2 }]
        template.obj-502.Openable.state = "closed"
        template.obj-500.Item.weight = 5
        template.mob-500.Styled.short = "The {bright-yellow}chandler{} coils a rope."
        template.mob-600-kit-1.Stocked.with = [{ template = "obj-600", worn = true }]
        template.shop-500.Shop.sells = ["obj-500", "obj-501"]
        "#,
    );
    check_listed(
        &pack,
        "
        sections -> quay.are:7: #HELPS
        mobprogs -> quay.are:28
        mobprogs -> loft.are:14
        unknown lines -> quay.are:70: H 120
        PILL, made POTION -> obj-501
        left out: HASTE -> obj-501
        fifth values -> obj-500
        shuffle -> quay.are:82
        given those of their level -> obj-600
        ",
    );
    let one = import_as("rom", &area("rom").join("area/loft.are")).unwrap();
    check(&one, "entity.room-600.zone = 'zone-6'\nentity.room-500 = absent");
}

#[test]
fn any_other_format_is_named() {
    let smaug = folder_of(&[("area/a.are", "#AREA Fen~\n#AUTHOR Ann~\n#RANGES\n0 9 0 9\n$\n")]);
    let lpc = folder_of(&[("room/fen.c", "inherit \"/std/room\";\n")]);
    let other = folder_of(&[("world.json", "{}")]);
    for (dialect, source, expected) in [
        ("rom", smaug.path(), "looks like SMAUG, which is unsupported"),
        ("circle", smaug.path(), "looks like SMAUG, which is unsupported"),
        ("rom", lpc.path(), "looks like LPC, which is unsupported"),
        ("rom", other.path(), "Any other format is unsupported"),
        ("circle", &area("rom"), "`mudhost import rom`"),
        ("rom", &area("tba"), "`mudhost import circle`"),
    ] {
        let error = import_as(dialect, source).err().unwrap().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
