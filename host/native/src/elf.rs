//! Checks that a file is a whole library for this machine. `dlopen` would crash on a short one.

use object::{
    Architecture, Object, ObjectKind, ObjectSymbol,
    read::elf::{ElfFile64, FileHeader, SectionHeader},
};

const UNFINISHED: &str = "is cut short or still being written";

const THIS_MACHINE: Architecture = if cfg!(target_arch = "x86_64") {
    Architecture::X86_64
} else if cfg!(target_arch = "aarch64") {
    Architecture::Aarch64
} else {
    Architecture::Unknown
};

/// The error reads on from the file's name.
pub fn check(bytes: &[u8]) -> Result<(), String> {
    let this_machine = std::env::consts::ARCH;
    match bytes {
        [] => return Err("is empty".into()),
        [0x7f, b'E', b'L', b'F', 1, ..] => {
            return Err(format!(
                "was built for a 32-bit architecture; build it for {this_machine}"
            ));
        }
        [0x7f, b'E', b'L', b'F', ..] => {}
        [b'M', b'Z', ..] => return Err("is a Windows library; build it for Linux".into()),
        [0xcf, 0xfa, 0xed, 0xfe, ..] => return Err("is a macOS library; build it for Linux".into()),
        _ => return Err("is not a library".into()),
    }
    // Linkers put the section table last, so it is missing or blank in any unfinished copy.
    let header =
        object::elf::FileHeader64::<object::Endianness>::parse(bytes).map_err(|_| UNFINISHED)?;
    let endian = header.endian().map_err(|_| UNFINISHED)?;
    let sections = header.section_headers(endian, bytes).map_err(|_| UNFINISHED)?;
    if sections.last().is_some_and(|last| last.sh_size(endian) == 0) {
        return Err("ends in zeros: it is damaged or still being written".into());
    }
    let file = ElfFile64::<object::Endianness>::parse(bytes)
        .map_err(|error| format!("is damaged: {error}"))?;
    if THIS_MACHINE != Architecture::Unknown && file.architecture() != THIS_MACHINE {
        let built_for = file.architecture();
        return Err(format!(
            "was built for another architecture ({built_for:?}); build it for {this_machine}"
        ));
    }
    if file.kind() != ObjectKind::Dynamic {
        return Err("is not a shared library; set crate-type = [\"cdylib\"]".into());
    }
    let wanted = abi_stable::library::ROOT_MODULE_LOADER_NAME;
    if !file.dynamic_symbols().any(|symbol| symbol.name() == Ok(wanted)) {
        return Err(
            "is a library but not a pack; a pack's lib.rs has `export_pack!(register);`".into()
        );
    }
    Ok(())
}
