//! Colours of our own, by name, since those of collision shapes are placeholders.

use render::{Colour, Material, Pattern};
use sim_core::scene::{Finish, Geom, Model, Role, Shape};

pub const STEEL: Material = Material { metal: 0.8, ..Material::new(0xb9bec6, 0.35) };
pub const CHARCOAL: Material = Material::new(0x33363d, 0.5);
pub const WICKER: Material = Material { pattern: Pattern::Weave, ..Material::new(0xc4955a, 0.8) };
const OAK: Material = Material { pattern: Pattern::Wood, ..Material::new(0xd3b88f, 0.6) };
const WALNUT: Material = Material { pattern: Pattern::Wood, ..Material::new(0x96684a, 0.55) };
const PORCELAIN: Material = Material::new(0xf1efea, 0.25);

/// The first word that a name has decides.
const BY_WORD: [(&str, Material); 34] = [
    ("black", Material::new(0x3a3f49, 0.3)),
    ("blue", Material::new(0x3f74c4, 0.3)),
    ("red", Material::new(0xc63f38, 0.35)),
    ("green", Material::new(0x3f9a5c, 0.35)),
    ("yellow", Material::new(0xe9c448, 0.35)),
    ("white", PORCELAIN),
    ("porcelain", PORCELAIN),
    ("plate", PORCELAIN),
    ("basket", WICKER),
    ("table", OAK),
    ("wooden", WALNUT),
    ("rack", WALNUT),
    ("caddy", WALNUT),
    ("stove", Material { metal: 0.5, ..Material::new(0x9aa0a8, 0.4) }),
    ("microwave", Material::new(0xd5d8dd, 0.4)),
    ("frypan", CHARCOAL),
    ("moka", STEEL),
    ("wine", Material::new(0x27503a, 0.2)),
    ("ketchup", Material::new(0xc2301f, 0.35)),
    ("tomato", Material::new(0xcf4631, 0.4)),
    ("bbq", Material::new(0x7c3320, 0.35)),
    ("soup", Material::new(0x2f63b5, 0.4)),
    ("dressing", Material::new(0x6fa857, 0.35)),
    ("butter", Material::new(0xf0cf62, 0.6)),
    ("cheese", Material::new(0x7fa6dc, 0.6)),
    ("pudding", Material::new(0x70462f, 0.6)),
    ("cookies", Material::new(0xd98a3d, 0.6)),
    ("milk", Material::new(0xe2685e, 0.6)),
    ("juice", Material::new(0xf09a2e, 0.6)),
    ("mustard", Material::new(0xe6c229, 0.4)),
    ("bowl", Material::new(0x4f8f8b, 0.3)),
    ("mug", PORCELAIN),
    ("book", Material::new(0x8a4a5c, 0.7)),
    ("shelf", Material { pattern: Pattern::Wood, ..Material::new(0xbf9d70, 0.6) }),
];
const OTHERS: [u32; 6] = [0x5b8fd1, 0xd9885a, 0x62a88a, 0xb07cc6, 0xd4b24c, 0xcf6f86];

pub fn of(model: &Model, geom: &Geom) -> Material {
    let (body, root) = (&model.bodies[geom.body], &model.bodies[model.bodies[geom.body].root]);
    let has = |name: &str, word: &str| name.split('_').any(|own| own == word);
    let is_handle = root.role == Role::Fixture
        && !body.joints.is_empty()
        && (matches!(geom.shape, Shape::Capsule { .. }) || has(&geom.name, "handle"));
    match () {
        () if let Some(finish) = geom.finish => Material {
            colour: Colour(geom.rgba),
            ..match finish {
                Finish::Matt => Material::new(0, 0.7),
                Finish::Gloss => Material::new(0, 0.3),
                Finish::Metal => STEEL,
                Finish::Wood => OAK,
                Finish::Wicker => WICKER,
            }
        },
        () if has(&geom.name, "burner")
            || (has(&body.name, "burner") && !has(&geom.name, "base"))
            || has(&body.name, "button")
            || has(&body.name, "knob") =>
        {
            CHARCOAL
        }
        () if is_handle || has(&geom.name.replace(char::is_numeric, ""), "leg") => STEEL,
        () if body.name.starts_with("mount") || has(&geom.name, "pedestal") => {
            Material::new(0x565c66, 0.6)
        }
        () if root.role == Role::Robot => PORCELAIN,
        () if let Some((_, material)) = BY_WORD.iter().find(|(word, _)| has(&root.name, word)) => {
            *material
        }
        () if root.role == Role::Fixture => Material::new(0xb4b8bf, 0.6),
        () => Material::new(
            OTHERS[root.name.bytes().map(usize::from).sum::<usize>() % OTHERS.len()],
            0.5,
        ),
    }
}
