//! The executor, images and processes, as their users see them.

mod jobs;
