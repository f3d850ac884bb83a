//! Lists as people type them on one line.

/// The items of a comma-separated line. A comma inside brackets belongs to its item.
pub fn split(line: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    let outer = move |c: char| {
        depth = deeper(depth, c);
        depth == 0 && matches!(c, ',' | ';' | '\n' | '、')
    };
    line.split(outer).map(str::trim).filter(|item| !matches!(*item, "" | "-" | "–"))
}

/// How many brackets are open after `c`.
pub fn deeper(depth: usize, c: char) -> usize {
    match c {
        '(' | '[' | '{' => depth + 1,
        ')' | ']' | '}' => depth.saturating_sub(1),
        _ => depth,
    }
}
