//! What a caller sends: elements, stands, and an element's activation.

pub mod activation;
pub mod element;
pub mod stand;
