import sys
from collections import deque

numbers = iter(map(int, sys.stdin.read().split()))
for case in range(1, next(numbers) + 1):
    players = next(numbers)
    hands = [deque(next(numbers) for _ in range(52))] + [deque() for _ in range(players)]
    counts, last, quiet = [0] * players, [0] * players, 0
    while len(hands[players]) < 52 and quiet <= 13 * 52:
        quiet += 1
        for player in range(players):
            if hands[player]:
                card = hands[player].popleft()
                hit = card == counts[player] % 13 + 1
                counts[player] += 1
                hands[player + hit].append(card)
                if hit:
                    last[player], quiet = card, 0
    print(f"Case {case}:", *(last if len(hands[players]) == 52 else ["unwinnable"]))
