//! Names, however they are spelt.

use crate::json::Text;
use crate::words::list;

/// What is left of a name without case, spaces, punctuation and American spelling.
pub fn fold(name: &str) -> Text {
    let mut folded = Text::default();
    for c in name.chars() {
        match c {
            'a'..='z' | 'A'..='Z' | '0'..='9' => folded.push(c.to_ascii_lowercase()),
            _ if !c.is_ascii() && c.is_alphanumeric() => folded.extend(c.to_lowercase()),
            _ => {}
        }
    }
    for (american, british) in [("defense", "defence"), ("armor", "armour")] {
        // On so short a text, `contains` takes longer to set up than this does to finish.
        if folded.as_bytes().windows(american.len()).any(|part| part == american.as_bytes()) {
            folded = folded.replace(american, british).into();
        }
    }
    folded
}

pub fn same(a: &str, b: &str) -> bool {
    a == b || fold(a) == fold(b)
}

/// The known name that `name` is likeliest to be a slip for.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name: String = fold(name).chars().take(64).collect();
    let scored = known.into_iter().map(|candidate| (strsim::jaro_winkler(&name, &fold(candidate)), candidate));
    scored.filter(|&(score, _)| score >= 0.8).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, candidate)| candidate)
}

/// The cure for an unknown name: the nearest one, and all that there are.
pub fn suggest<'a>(name: &str, known: impl IntoIterator<Item = &'a str> + Clone) -> String {
    let guess = nearest(name, known.clone()).map(|near| format!("Did you mean `{near}`? ")).unwrap_or_default();
    format!("{guess}Use one of: {}.", list(known))
}
