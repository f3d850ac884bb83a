//! What a page puts first.

use crate::games::showing::{Figure, Showing};

pub const SHOWING: Showing = Showing {
    usual_fields: &["name", "keywords", "invulnerable_save", "charged"],
    leads: &[
        (
            &["clash"],
            &[
                Figure::of("defender", "casualties"),
                Figure::of("defender", "destroyed"),
                Figure::of("defender", "wounds_lost"),
                Figure::of("attacker", "attacker_casualties"),
            ],
        ),
        (
            &["shoot"],
            &[
                Figure::of("defender", "casualties"),
                Figure::of("defender", "destroyed"),
                Figure::of("defender", "wounds_lost"),
                Figure::of("attacker", "hits"),
            ],
        ),
        (
            &["mortal-wounds"],
            &[Figure::of("unit", "casualties"), Figure::of("unit", "destroyed"), Figure::of("unit", "wounds_lost")],
        ),
    ],
};
