//! Rules, linking and the rest of what passes are written with.
