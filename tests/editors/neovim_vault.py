"""A small Obsidian vault, for Neovim's pickers and completion."""

FILMS = {
    ".obsidian/app.json": {"userIgnoreFilters": ["Old/"]},
    "Alien.md": "---\nrating: 10\ntags: [film]\n---\n# Alien\n\nIn space. #scary\n\n- [ ] Return it 📅 2020-01-02\n",
    "Heat.md": (
        "---\nrating: 7\naliases: [Bank job]\n---\n# Heat\n\nNot like [[Alien]]. #film\n\n- [ ] Lend it\n\n## Cast\n"
    ),
    "Diary.md": "# Diary\n\nSaw Alien again.\n\nNext is [[Heat]].\n",
    "Old/Junk.md": "---\nrating: 9\nstale: true\n---\n# Junk\n\n#film #junk\n\n- [ ] Bin it\n",
    "Films.base": (
        "filters: file.hasTag('film')\nviews:\n"
        "  - {type: table, name: All, order: [file.name, rating], summaries: {rating: Sum}}\n"
        "  - {type: table, name: Best, filters: rating > 8, order: [file.name]}\n"
    ),
}
