// Small judge problems of different shapes: `problems NAME ROLE [ARGUMENTS]`. A role is `generator`,
// `validator`, `checker`, `right`, or `slip`, which is a solution with one mistake.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>
using namespace std;
using Numbers = vector<int>;

mt19937 rng;
int pick(int low, int high) { return low + rng() % (high - low + 1); }
void print(const Numbers& numbers) {
    for (size_t at = 0; at < numbers.size(); at++) printf(at ? " %d" : "%d", numbers[at]);
    puts("");
}
void print_random(int count, int low, int high) {
    Numbers numbers(count);
    for (int& number : numbers) number = pick(low, high);
    print(numbers);
}

// Reading is strict, so the validator is a solution whose answer is not looked at.
void need(bool is_so) { if (!is_so) exit(43); }
Numbers line(int count, int low, int high) {
    Numbers numbers(count);
    for (int at = 0; at < count; at++) {
        int first = getchar();
        need(first >= '0' && ungetc(first, stdin) && scanf("%d", &numbers[at]) == 1);
        need(low <= numbers[at] && numbers[at] <= high && getchar() == (at + 1 < count ? ' ' : '\n'));
    }
    return numbers;
}

// The longest strictly increasing subsequence. The slip lets equal numbers follow each other.
void increasing(bool slips) {
    Numbers ends;
    for (int number : line(line(1, 1, 200)[0], 1, 1000)) {
        auto at = lower_bound(ends.begin(), ends.end(), number + slips);
        if (at == ends.end()) ends.push_back(number); else *at = number;
    }
    print({int(ends.size())});
}

// The islands of a grid. The slip never spreads upwards.
void sink(vector<Numbers>& grid, size_t row, size_t column, bool slips) {
    if (row >= grid.size() || column >= grid[0].size() || !grid[row][column]) return;
    grid[row][column] = 0;
    sink(grid, row + 1, column, slips), sink(grid, row, column + 1, slips), sink(grid, row, column - 1, slips);
    if (!slips) sink(grid, row - 1, column, slips);
}
void islands(bool slips) {
    Numbers size = line(2, 1, 20);
    vector<Numbers> grid(size[0]);
    for (Numbers& row : grid) row = line(size[1], 0, 1);
    int count = 0;
    for (int row = 0; row < size[0]; row++)
        for (int column = 0; column < size[1]; column++) count += grid[row][column], sink(grid, row, column, slips);
    print({count});
}

// The longest palindrome in a word. The slip looks only at odd lengths.
void palindrome(bool slips) {
    string word(line(1, 1, 200)[0], ' ');
    for (char& letter : word) letter = getchar(), need('a' <= letter && letter <= 'z');
    need(getchar() == '\n');
    int best = 0, size = word.size();
    for (int centre = 0; centre < 2 * size; centre += 1 + slips)
        for (int left = centre / 2, right = centre - left; left >= 0 && right < size && word[left] == word[right];)
            best = max(best, right++ - left-- + 1);
    print({best});
}

// The shortest way from the first vertex to the last. The slip keeps the last of two parallel edges.
void shortest(bool slips) {
    const int FAR = 1e6;
    Numbers size = line(2, 1, 200);
    int n = size[0];
    vector<Numbers> length(n + 1, Numbers(n + 1, FAR));
    for (int left = size[1]; left--;) {
        Numbers edge = line(3, 1, 200);
        need(edge[0] <= n && edge[1] <= n && edge[0] != edge[1]);
        int& known = length[edge[0]][edge[1]];
        length[edge[1]][edge[0]] = known = slips ? edge[2] : min(known, edge[2]);
    }
    for (int via = 1; via <= n; via++)
        for (int from = 1; from <= n; from++)
            for (int to = 1; to <= n; to++) length[from][to] = min(length[from][to], length[from][via] + length[via][to]);
    print({length[1][n] < FAR ? length[1][n] : -1});
}

// The different numbers in each of several arrays. The slip does not forget those of the last array.
void distinct(bool slips) {
    vector<bool> seen(1001);
    for (int tests = line(1, 1, 50)[0]; tests--;) {
        if (!slips) seen.assign(1001, false);
        int count = 0;
        for (int number : line(line(1, 1, 200)[0], 1, 1000)) count += !seen[number], seen[number] = true;
        print({count});
    }
}

// Any two places whose numbers have a given sum, or `0 0`. The slip may use one place twice.
void two_sum(bool slips) {
    Numbers head = line(2, 1, 2000), numbers = line(head[0], 1, 1000), found = {0, 0};
    for (int one = 0; one < head[0]; one++)
        for (int other = 0; other < one + slips; other++)
            if (numbers[one] + numbers[other] == head[1] && !(slips && found[0])) found = {one + 1, other + 1};
    print(found);
}
int check_two_sum(char** paths) {
    int one = -1, other = -1, right = 0;
    need(freopen(paths[0], "r", stdin) && fscanf(fopen(paths[2], "r"), "%d", &right) == 1);
    Numbers head = line(2, 1, 2000), numbers = line(head[0], 1, 1000);
    if (fscanf(fopen(paths[1], "r"), "%d %d", &one, &other) != 2) return 2;
    if (!right && !one && !other) return 0;
    bool are_places = min(one, other) >= 1 && max(one, other) <= head[0] && one != other;
    if (are_places && numbers[one - 1] + numbers[other - 1] == head[1]) return 0;
    fputs("wrong answer: those are not two places with that sum\n", stderr);
    return 1;
}

// The leaves of a tree. The slip takes the first vertex for a root, which is never a leaf.
void leaves(bool slips) {
    int n = line(1, 2, 200)[0];
    Numbers degree(n + 1), part(n + 1);
    for (int vertex = 1; vertex <= n; vertex++) part[vertex] = vertex;
    for (int left = n - 1; left--;) {
        Numbers edge = line(2, 1, n);
        int one = part[edge[0]], other = part[edge[1]];
        need(one != other);
        replace(part.begin(), part.end(), one, other);
        degree[edge[0]]++, degree[edge[1]]++;
    }
    print({int(count(degree.begin() + 1 + slips, degree.end(), 1))});
}

void generate(const string& name) {
    if (name == "increasing") print({200}), print_random(200, 1, 1000);
    if (name == "two_sum") print({200, pick(2, 2000)}), print_random(200, 1, 1000);
    if (name == "islands") {
        print({10, 20});
        for (int row = 0; row < 10; row++) print_random(20, 0, 1);
    } else if (name == "palindrome") {
        print({200});
        for (int at = 0; at < 200; at++) putchar(pick('a', 'e'));
        puts("");
    } else if (name == "shortest") {
        print({50, 200});
        for (int edge = 0; edge < 200; edge++) {
            int from = pick(1, 50);
            print({from, (from + pick(0, 48)) % 50 + 1, pick(1, 100)});
        }
    } else if (name == "distinct") {
        print({10});
        for (int test = 0; test < 10; test++) print({20}), print_random(20, 1, 1000);
    } else if (name == "leaves") {
        print({200});
        for (int vertex = 2; vertex <= 200; vertex++) print({vertex, pick(max(1, vertex - 20), vertex - 1)});
    }
}

int main(int, char** words) {
    const string name = words[1], role = words[2];
    if (role == "generator") return rng.seed(atoi(words[3])), generate(name), 0;
    if (role == "checker") return check_two_sum(words + 3);
    auto solve = name == "increasing" ? increasing : name == "islands" ? islands
        : name == "palindrome" ? palindrome : name == "shortest" ? shortest
        : name == "distinct" ? distinct : name == "two_sum" ? two_sum : leaves;
    solve(role == "slip");
    need(getchar() == EOF);
    return role == "validator" ? 42 : 0;
}
