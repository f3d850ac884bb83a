//! How a trail or a notice names one of several units.

/// The index 0 as "1st". Unlike "defender 1", it cannot be taken for an index of the request's list.
pub fn nth(index: usize) -> String {
    let number = index + 1;
    let ending = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{ending}")
}
