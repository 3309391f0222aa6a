//! The colours of ink. Blue and orange stay apart for colour-blind readers.

use crate::parts::pixels::Rgba;

/// Pixels this far from the other drawing, or farther, get the strongest colour.
pub const FAR_PX: f32 = 16.0;

pub struct Palette {
    pub ink: Rgba,
    /// Ink that is yet to come.
    pub ghost: Rgba,
    pub matched: Rgba,
    pub missed: Ramp,
    pub stray: Ramp,
}

#[derive(Clone, Copy)]
pub struct Ramp {
    near: Rgba,
    far: Rgba,
}

const fn rgb(hex: u32) -> Rgba {
    (hex << 8 | 0xff).to_be_bytes()
}

const LIGHT: Palette = Palette {
    ink: rgb(0x1d3fd8),
    ghost: rgb(0xdfe5f7),
    matched: rgb(0x9aa3b0),
    missed: Ramp { near: rgb(0xfbc98e), far: rgb(0xc23a00) },
    stray: Ramp { near: rgb(0xa9cdfb), far: rgb(0x1730b8) },
};

const DARK: Palette = Palette {
    ink: rgb(0x82a8ff),
    ghost: rgb(0x2b3550),
    matched: rgb(0x707b8c),
    missed: Ramp { near: rgb(0x96561c), far: rgb(0xffb454) },
    stray: Ramp { near: rgb(0x3358b4), far: rgb(0x9bd0ff) },
};

impl Palette {
    pub fn of(is_dark: bool) -> &'static Self {
        if is_dark { &DARK } else { &LIGHT }
    }
}

impl Ramp {
    /// Halfway along is a quarter of `FAR_PX`, the success limit.
    pub fn at(self, distance_px: f32) -> Rgba {
        let share = (distance_px / FAR_PX).min(1.0).sqrt();
        std::array::from_fn(|i| {
            (f32::from(self.near[i]) * (1.0 - share) + f32::from(self.far[i]) * share) as u8
        })
    }

    pub fn css_gradient(self) -> String {
        format!("linear-gradient(90deg,{},{})", css(self.near), css(self.far))
    }
}

pub fn css([red, green, blue, _]: Rgba) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
