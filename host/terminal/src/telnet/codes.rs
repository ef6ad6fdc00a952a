//! The bytes of the protocol (RFC 854) and of the options in use.

pub const IAC: u8 = 255;
pub const DONT: u8 = 254;
pub const DO: u8 = 253;
pub const WONT: u8 = 252;
pub const WILL: u8 = 251;
pub const SB: u8 = 250;
pub const GA: u8 = 249;
pub const ERASE_LINE: u8 = 248;
pub const ERASE_LETTER: u8 = 247;
pub const ARE_YOU_THERE: u8 = 246;
pub const INTERRUPT: u8 = 244;
pub const NOP: u8 = 241;
pub const SE: u8 = 240;
pub const EOR: u8 = 239;

pub const BINARY: u8 = 0;
pub const ECHO: u8 = 1;
pub const SUPPRESS_GA: u8 = 3;
pub const TIMING_MARK: u8 = 6;
pub const TERMINAL_TYPE: u8 = 24;
pub const END_OF_RECORD: u8 = 25;
pub const NAWS: u8 = 31;
pub const NEW_ENVIRON: u8 = 39;
pub const CHARSET: u8 = 42;
pub const MSDP: u8 = 69;
pub const MSSP: u8 = 70;
/// MCCP2.
pub const COMPRESS: u8 = 86;
pub const GMCP: u8 = 201;

/// `parameters` are ASCII or UTF-8, so none is `IAC`.
pub fn subnegotiate(option: u8, parameters: &[u8], out: &mut Vec<u8>) {
    out.extend([IAC, SB, option]);
    out.extend(parameters);
    out.extend([IAC, SE]);
}
