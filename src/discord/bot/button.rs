//! What a button asks for. The bot keeps nothing of a message, so a button's id says all.

pub enum Button {
    /// A roll that follows a turn, by its place in that record's `next`.
    Next {
        game: String,
        turn: u32,
        place: usize,
    },
    Join {
        game: String,
    },
    /// The command that its message quotes, with any unknown special rules left out.
    WithoutUnknownRules,
}

impl Button {
    /// Posted messages hold these, so their forms never change.
    pub fn id(&self) -> String {
        match self {
            Self::Next { game, turn, place } => format!("next:{game}:{turn}:{place}"),
            Self::Join { game } => format!("join:{game}"),
            Self::WithoutUnknownRules => "without".into(),
        }
    }

    pub fn read(id: &str) -> Option<Self> {
        match id.split(':').collect::<Vec<_>>()[..] {
            ["next", game, turn, place] => {
                Some(Self::Next { game: game.into(), turn: turn.parse().ok()?, place: place.parse().ok()? })
            }
            ["join", game] => Some(Self::Join { game: game.into() }),
            ["without"] => Some(Self::WithoutUnknownRules),
            _ => None,
        }
    }
}
