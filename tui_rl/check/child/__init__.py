"""What runs in the child process, beside the code that is checked. It has four stages.

1. `run` loads their code with hooks in it, and gets it to train.
2. `record` follows the numbers through it, and writes down each step and each update's formula.
3. `compare` holds those against the textbook.
4. `explain` turns what differs into verdicts.

The child may be the learner's own Python, from 3.8 on, where tui-rl is not installed. So this
package imports only the standard library, and its own modules only by relative name.
"""
