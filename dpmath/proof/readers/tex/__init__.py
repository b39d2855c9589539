"""LaTeX as terms: `tokens` and `macros`, then `chains`, `syntax`, `scope`, `notation` and `meaning`."""
