//! The executor, images and processes, as their users see them.

mod images;
mod jobs;
mod processes;
