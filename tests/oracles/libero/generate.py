"""Writes every LIBERO fixture and example. tests/fixtures/README.md lists what it needs."""

import bowl_on_plate
import can_in_basket
import dialects
import expected
import passive
import predicates


def main():
    for module in (bowl_on_plate, can_in_basket, predicates, dialects, passive):
        module.write()
    examples = [expected.entry(module.PATH, pads=True) for module in (bowl_on_plate, can_in_basket)]
    goals = [
        expected.entry(predicates.PATH, predicates.goal_path(name), fk=number == 0)
        for number, name in enumerate(predicates.GOALS)
    ]
    made_up = [*goals, expected.entry(dialects.PATH)]
    for entry in made_up:
        for demo in entry["demos"]:
            # A goal that never changes would test nothing.
            assert demo["true_ranges"] not in ([], [[0, demo["states"] - 1]]), entry["bddl"]
    expected.write(examples + made_up)


if __name__ == "__main__":
    main()
