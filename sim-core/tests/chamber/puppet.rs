//! Writes a state log from a few verbs. Nothing in it obeys physics.

use glam::{DVec2, DVec3};
use sim_core::chamber::{
    Act, Bin, Intervention, Judgement, Log, Object, Scheme, Site, Status, Thirteen,
};
use sim_core::scene::{Pose, turn};

pub const SEAT: [f64; 3] = [0.0, 0.0, 0.1];
pub const SOCKET: [f64; 3] = [0.0, 0.0, 0.03];
pub const LID_REST: [f64; 3] = [0.0, -0.5, 0.0];
pub const OVER_THE_BOX: [f64; 3] = [0.5, 0.0, 0.2];
pub const IN_THE_BOX: [f64; 3] = [0.5, 0.0, 0.03];
const STRIDE_M: f64 = 0.02;

#[derive(Clone)]
pub struct Puppet {
    pub log: Log,
    scheme: Scheme,
    step_secs: f64,
    poses: [Pose; 4],
    hand_m: DVec3,
    opening_m: f64,
    held: Option<(Object, u8)>,
    lid_angle_rad: f64,
    is_wiping: bool,
}

impl Puppet {
    /// At 10 states a second. The cavity and both boxes are 20 cm wide, with their floors at 0.
    pub fn twelve() -> Self {
        Self::new(Scheme::default(), 0.1)
    }

    /// At the organisers' 50, and with the reference taken.
    pub fn thirteen() -> Self {
        Self::new(Scheme::Thirteen(Thirteen::default()), 0.02).wait(30)
    }

    fn new(scheme: Scheme, step_secs: f64) -> Self {
        let bin = |x, rim_m| {
            Some(Bin {
                centre_m: DVec2::new(x, 0.0),
                half_m: DVec2::splat(0.1),
                floor_m: 0.0,
                rim_m,
            })
        };
        let site = Site {
            cavity: bin(0.0, 0.1),
            storage_box: bin(0.5, 0.1),
            replacement_box: bin(-0.5, 0.05),
            pad_half_m: Some(DVec3::splat(0.005)),
        };
        let puppet = Self {
            log: Log { site, has_rotations: [true; 4], ..Log::default() },
            poses: [SEAT, SOCKET, [-0.5, 0.0, 0.02], [0.0, 0.5, 0.005]]
                .map(|it| Pose::at(it.into())),
            hand_m: DVec3::new(0.0, 0.0, 0.5),
            opening_m: 0.08,
            held: None,
            lid_angle_rad: 0.0,
            is_wiping: false,
            scheme,
            step_secs,
        };
        puppet.wait(1)
    }

    pub fn wait(mut self, states: usize) -> Self {
        for _ in 0..states {
            let log = &mut self.log;
            log.times_secs.push(log.times_secs.len() as f64 * self.step_secs);
            for object in Object::ALL {
                log.poses[object as usize].push(self.poses[object as usize]);
                log.fingers[object as usize]
                    .push(self.held.filter(|it| it.0 == object).map_or(0, |it| it.1));
            }
            log.gripper_m.push(self.hand_m);
            log.openings_m.push(self.opening_m);
            log.lid_angles_rad.push(self.lid_angle_rad);
            log.is_wiping.push(self.is_wiping);
        }
        self
    }

    /// The last state so far.
    pub fn state(&self) -> usize {
        self.log.times_secs.len() - 1
    }

    fn glide(mut self, from_m: DVec3, to_m: DVec3, place: impl Fn(&mut Self, DVec3)) -> Self {
        let strides = (from_m.distance(to_m) / STRIDE_M).ceil().max(1.0);
        for stride in 1..=strides as u32 {
            place(&mut self, to_m.lerp(from_m, 1.0 - f64::from(stride) / strides));
            self = self.wait(1);
        }
        self
    }

    /// The hand goes there, with whatever it holds.
    pub fn go(self, to: [f64; 3]) -> Self {
        let from_m = self.hand_m;
        self.glide(from_m, to.into(), |it, place_m| {
            it.hand_m = place_m;
            it.held
                .into_iter()
                .for_each(|(object, _)| it.poses[object as usize].position_m = place_m);
        })
    }

    /// With no hand on it.
    pub fn drift(self, object: Object, to: [f64; 3]) -> Self {
        let from_m = self.poses[object as usize].position_m;
        self.glide(from_m, to.into(), |it, place_m| it.poses[object as usize].position_m = place_m)
    }

    pub fn touch(mut self, object: Object, fingers: u8, states: usize) -> Self {
        let place_m = self.poses[object as usize].position_m;
        self = self.go(place_m.into());
        (self.held, self.opening_m) = (Some((object, fingers)), 0.02);
        self.wait(states)
    }

    /// For 0.7 s, at 10 states a second.
    pub fn grasp(self, object: Object) -> Self {
        self.touch(object, 2, 8)
    }

    pub fn open(mut self) -> Self {
        (self.held, self.opening_m) = (None, 0.08);
        self
    }

    /// Lets go, backs off, and waits for a second.
    pub fn leave(self) -> Self {
        let above_m = self.hand_m + 0.2 * DVec3::Z;
        self.open().wait(1).go(above_m.into()).wait(10)
    }

    pub fn turn(mut self, object: Object, degrees: f64) -> Self {
        self.poses[object as usize].rotation = turn(DVec3::Z, degrees.to_radians());
        self
    }

    pub fn wiping(self, is_wiping: bool) -> Self {
        Self { is_wiping, ..self }
    }

    /// At 2 rad/s or less, with a hand at the lid.
    pub fn swing(mut self, to_rad: f64) -> Self {
        let (from_rad, steps) =
            (self.lid_angle_rad, ((to_rad - self.lid_angle_rad).abs() / 0.04).ceil());
        for step in 1..=steps as u32 {
            self.lid_angle_rad = to_rad + (from_rad - to_rad) * (1.0 - f64::from(step) / steps);
            self = self.wait(1);
        }
        self
    }

    pub fn hinge_at(self, lid_angle_rad: f64) -> Self {
        Self { lid_angle_rad, ..self }
    }

    /// In the next state, with nothing on record.
    pub fn jump(mut self, object: Object, to: [f64; 3]) -> Self {
        self.poses[object as usize].position_m = to.into();
        self.held = self.held.filter(|it| it.0 != object);
        self
    }

    /// For the next state.
    pub fn record(mut self, act: Act) -> Self {
        let time_secs = self.log.times_secs.len() as f64 * self.step_secs;
        self.log.interventions.push(Intervention { span_secs: [time_secs; 2], act });
        self
    }

    /// The evaluator does.
    pub fn put(self, object: Object, to: [f64; 3]) -> Self {
        self.record(Act::Move { object, to: None }).jump(object, to).wait(1)
    }

    /// Between the fingers, which stay as they are.
    pub fn hand_over(mut self, object: Object) -> Self {
        let hand_m = self.hand_m;
        self = self.record(Act::Move { object, to: None }).jump(object, hand_m.into());
        self.held = Some((object, 2));
        self.wait(1)
    }

    /// Out of fingers that stay as they are.
    pub fn slip(self) -> Self {
        Self { held: None, ..self }
    }

    pub fn close(self) -> Self {
        Self { opening_m: 0.02, ..self }.wait(1)
    }

    pub fn skip(self, milestone: &str) -> Self {
        self.record(Act::Skip(milestone.into())).wait(1)
    }

    pub fn judged(&self) -> Judgement {
        Judgement::of(&self.log, self.scheme)
    }

    pub fn outcome(&self, milestone: &str) -> sim_core::chamber::Outcome {
        let judgement = self.judged();
        judgement.outcomes[judgement.milestones.iter().position(|it| it.name == milestone).unwrap()]
            .clone()
    }

    /// A letter for each milestone: Robot, Manual, Skipped, Failed, `.` for not attempted, or `?`.
    pub fn letters(&self) -> String {
        let letter = |status| match status {
            Status::RobotAchieved => 'R',
            Status::ManuallySupplied => 'M',
            Status::Skipped => 'S',
            Status::Failed => 'F',
            Status::NotAttempted => '.',
            Status::NotChecked => '?',
        };
        self.judged().outcomes.iter().map(|it| letter(it.status)).collect()
    }
}

/// The six subtasks of the 12-point scheme, each done well.
impl Puppet {
    pub fn take_lid_off(self) -> Self {
        self.grasp(Object::Lid).go([0.0, 0.0, 0.3]).go(LID_REST).leave()
    }

    pub fn extract(self) -> Self {
        self.grasp(Object::Component).go([0.0, 0.0, 0.3])
    }

    pub fn pack(self) -> Self {
        self.go(OVER_THE_BOX).go(IN_THE_BOX).leave()
    }

    /// The pad's face stops `gap_m` short of the last point, and touches the others.
    pub fn clean(self, gap_m: f64) -> Self {
        let floor = [[6, 0], [6, 6], [0, 6], [-6, 6], [-6, 0], [-6, -6], [0, -6], [6, -6]]
            .map(|[x, y]| [x * 10, y * 10, 5]);
        let walls = [-60, 0, 60].into_iter().flat_map(|along| {
            [[95, along, 35], [-95, along, 35], [along, 95, 35], [along, -95, 35]]
        });
        let mut places: Vec<_> = floor
            .into_iter()
            .chain(walls)
            .map(|it: [i32; 3]| it.map(|mm| f64::from(mm) / 1000.0))
            .collect();
        places[19][1] += gap_m;
        let middle = [0.0, 0.0, 0.08];
        let start = self.grasp(Object::Tool).go([0.0, 0.5, 0.3]).wait(6).go(middle);
        let wiped = places
            .into_iter()
            .fold(start, |it, place| it.go(place).wiping(true).wait(1).wiping(false).go(middle));
        wiped.go([0.0, 0.5, 0.005]).leave()
    }

    pub fn fetch(self) -> Self {
        self.grasp(Object::Replacement).go([-0.5, 0.0, 0.3])
    }

    pub fn lift_lid_again(self) -> Self {
        self.grasp(Object::Lid).go([0.0, -0.5, 0.3]).wait(6)
    }

    pub fn service(self) -> Self {
        self.take_lid_off()
            .extract()
            .pack()
            .clean(0.0)
            .fetch()
            .go(SOCKET)
            .leave()
            .lift_lid_again()
            .go(SEAT)
            .leave()
    }
}
