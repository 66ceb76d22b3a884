# %% [markdown]
# # Quiz · Counting terms
# %% [raw]
# # ASSIGNMENT CONFIG
# tests: {ok_format: false}
# %%
# DRAW
d = rng.integers(5, 50)
# %% [raw]
# # BEGIN QUESTION
# {name: q1, points: [0, 5]}
# %% [markdown]
# With {{d}} features, how many columns has $\Phi_Q$ that $\Phi_{Q-1}$ lacks? Assume $Q \ge 1$.
# %% [raw]
# # BEGIN SOLUTION
# %%
import math
def new_columns(Q):
    return math.comb({{d}} + Q - 1, Q)  # SOLUTION
# %% [raw]
# # END SOLUTION
# %% [raw]
# # BEGIN TESTS
# %%
def a_line(new_columns):
    assert new_columns(1) == {{d}}, "Q = 1 adds one column for each feature."
# %%
# HIDDEN
# EXPLAIN: The count is wrong once features multiply each other. Reread lesson 04, section 1.
def products(new_columns):
    assert new_columns(3) == {{d}} * ({{d}} + 1) * ({{d}} + 2) // 6
# %% [raw]
# # END TESTS
# %% [raw]
# # END QUESTION
# %% [raw]
# # BEGIN QUESTION
# {name: w1, points: 5, manual: true}
# %% [markdown]
# Memory is cheap. In two sentences, why not always take a large $Q$?
# %% [raw]
# # BEGIN SOLUTION
# %% [markdown]
# More columns fit more labellings (2 points), so a low $E_\text{in}$ says less about new data (3).
# %% [raw]
# # END SOLUTION
# %% [raw]
# # END QUESTION
