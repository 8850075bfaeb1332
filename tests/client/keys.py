"""Acting the player at a pseudo-terminal."""

import re

import pexpect

TURN = r"Your turn[^\n]* for help:"
OVER = "or Enter to finish:"


def answer(terminal, prompt, line):
    terminal.expect(prompt)
    terminal.sendline(line)


def play_to_the_end(terminal):
    while terminal.expect([TURN, OVER]) == 0:
        terminal.sendline("1")


def shown(terminal):
    """All that it has printed, without the styles."""
    return re.sub(r"\x1b\[[0-9;]*m|\r", "", terminal.logfile_read.getvalue())


def ending(terminal, status=0):
    terminal.expect(pexpect.EOF)
    assert terminal.wait() == status and "Traceback" not in shown(terminal), shown(terminal)
    return shown(terminal)


def face(card):
    return card[0] + "♣♦♥♠"["CDHS".index(card[1])]
