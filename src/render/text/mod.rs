//! The terminal: one function a subcommand, each drawing on a `Screen`.

pub mod doctor;
mod fit;
pub mod memory;
pub mod parts;
pub mod report;
mod screen;
pub mod session;
pub mod sessions;

pub use screen::Screen;
