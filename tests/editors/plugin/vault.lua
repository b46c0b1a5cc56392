-- A writer's day: pickers, properties, checkboxes, time and cold notes. The first works on FILMS of neovim_vault.py.
local user = require("user")
local act, choose, has, same, sees, told = user.act, user.choose, user.has, user.same, user.sees, user.told
local remind = vim.cmd.Remind

local M = {}

local function pickers()
  remind("notes")
  local asked = user.asked()
  same(asked.lines, { "Alien  Alien.md", "Day    day.md", "Diary  Diary.md", "Heat   Heat.md", "Old    old.md", "Plan   plan.md" })
  has(select(2, asked.preview(1)), "In space.")
  same(vim.fn.bufexists("Alien.md"), 0)
  asked.answer(asked.items[1])
  sees(user.place, { "Alien.md", 1 })
  same(#vim.api.nvim_list_bufs(), 2) -- The preview has gone, and the empty first buffer is left.

  remind("backlinks")
  asked = user.asked()
  same(asked.lines, { "Heat.md:7   Not like [[Alien]]. #film", "Diary.md:3  (not linked) Saw Alien again." })
  same(asked.preview(2), "Saw Alien again.")
  asked.answer(asked.items[1])
  sees(user.place, { "Heat.md", 7 })

  vim.fn.setline(8, "Unsaved. #scary")
  remind("tags")
  asked = user.asked()
  same(asked.lines, { "2 notes  film", "2 notes  scary" })
  same(select(2, asked.preview(1)), "Alien.md\nHeat.md")
  asked.answer(asked.items[2])
  asked = user.asked()
  same(asked.preview(2), "Unsaved. #scary")
  asked.answer(nil)
  vim.cmd("edit!")
  remind("tags junk")
  told("No note has the tag #junk")

  remind("properties")
  asked = user.asked()
  same(asked.lines, { "2 notes  rating", "1 note   aliases", "1 note   tags" })
  same(select(2, asked.preview(1)), "10 (1)\n7 (1)")
  asked.answer(asked.items[1])
  same(choose("Alien").lines, { "7   Heat.md", "10  Alien.md" })
  sees(function() return user.place()[1] end, "Alien.md")
end

local function tables()
  vim.cmd("Remind! notes [rating:>6] --sort=rating")
  same(user.page("Notes"), { "file      rating", "Heat.md   7", "Alien.md  10", "2 notes" })
  remind("notes rating:>6")
  told("[rating:>6]")
  remind("notes --order=rating")
  told("not --order")
  remind("base")
  same(user.page("Films.base · All"), { "file.name  rating", "Alien      10", "Heat       7", "2 rows", "Sum of rating: 17" })
  user.press("v")
  choose("Best")
  same(#user.page("Best"), 3)
  same(vim.fn.winnr("$"), 2)
  user.press("2G<CR>")
  same({ user.place()[1], vim.fn.winnr() }, { "Alien.md", 1 })
  vim.cmd.only()
  remind("base Films.base#Worst")
  told("Worst")
end

local function checkboxes()
  remind("tasks due")
  local asked = user.asked()
  same(asked.lines, { "to do  due 2020-01-02  Return it 📅 2020-01-02" })
  has(asked.preview(1), "- [ ] Return it")
  asked.answer(asked.items[1])
  choose("Tick it")
  told("Ticked “Return it")
  has(user.file("Alien.md"), "- [x] Return it")
  remind("tasks due 2019-12-31")
  told("Nothing is due by 2019-12-31")
  remind("tasks")
  same(#choose("Lend it").lines, 1)
  choose("Go to it")
  sees(user.place, { "Heat.md", 9 })
  remind("tick")
  told("Ticked “Lend it”")
  sees(vim.api.nvim_get_current_line, "- [x] Lend it")
  vim.cmd("Remind! tick")
  told("Unticked “Lend it”")
end

local function pins()
  user.open("Diary.md")
  local client = vim.lsp.get_clients()[1]
  local function call(verb, arguments)
    local params = { command = "remind." .. verb, arguments = { arguments } }
    local reply = client:request_sync("workspace/executeCommand", params, 60000)
    return reply.result or error(reply.err.message)
  end
  local old = call("remember", { content = "The club meets on Monday" })
  call("pin", { node_id = old.id })
  call("remember", { content = "The club meets on Friday", replaces = { old.id } })
  call("pin", { node_id = "Diary.md" })
  remind("pinned")
  has(choose("(whole note)").lines[2], "(replaced) ")
  choose("Unpin it")
  told("Unpinned Diary.md")
  vim.cmd("Remind! pinned")
  same(#user.list(), 1)
  vim.cmd.cclose()
end

local function reshaping()
  remind("rename-property")
  choose("rating")
  user.asked().answer("score")
  same(choose("Rename it").prompt, "This changes 3 notes.")
  has(told("Renamed “rating” in 3 notes"), "check them: Films.base")
  has(user.file("Heat.md"), "score: 7")

  user.open("Heat.md")
  remind("merge")
  assert(not table.concat(choose("Alien.md").lines):find("Heat"))
  same(choose("Merge it into Alien.md").prompt, "This removes Heat.md, and mends the links in 1 note.")
  told("Merged Heat.md into Alien.md")
  same({ user.place()[1], vim.fn.filereadable("Heat.md"), vim.fn.bufloaded("Heat.md") }, { "Alien.md", 0, 0 })
  has(user.text(), "Lend it")
  has(user.text(vim.fn.bufnr("Diary.md")), "[[Alien")
end

local function a_pictures_hover()
  user.await("the server", function() return user.signs():find("%S") end)
  vim.fn.writefile({ ("x"):rep(3000) }, "still é (1).png")
  user.shell("compile")
  vim.fn.append("$", { "", "![[still é (1).png]]" })
  vim.fn.cursor(vim.fn.line("$"), 6)
  vim.lsp.buf.hover()
  user.await("the hover", function() return vim.b.lsp_floating_preview end)
  vim.api.nvim_set_current_win(vim.b.lsp_floating_preview)
  has(user.text(), "![gx here opens the picture](")
  has(user.text(), "`still é (1).png` · 3 KB · 1 backlink")
  local opened
  vim.ui.open = function(address) opened = address end
  vim.treesitter.get_parser():parse(true) -- With no screen, nothing else does.
  user.press("gg0wgx")
  same(vim.uri_to_fname(opened), vim.fn.fnamemodify("still é (1).png", ":p"))
end

function M.a_writers_vault()
  for _, part in ipairs({ pickers, tables, checkboxes, pins, reshaping, a_pictures_hover }) do
    part()
  end
end

function M.cold_review()
  vim.cmd("Remind cold workspace")
  has(table.concat(user.list(), "\n"), "| 7 months ")
  vim.cmd.cclose()
  remind("cold")
  local asked = user.asked()
  same(asked.lines, {
    "13 months  0 backlinks  jelly  jelly.md",
    "10 months  0 backlinks  hedge  hedge.md",
    "7 months   0 backlinks  pond   pond.md",
  })
  same(asked.preview(1), "# jelly")
  asked.answer(asked.items[1])
  choose("Keep it")
  same(#choose("hedge").lines, 2)
  choose("Archive it")
  told("Archived as archive/hedge.md")
  same(#choose("pond").lines, 1)
  choose("Summarize it")
  has(user.diff().right_title, "Summary")
  user.press("q")
  user.back_from_diff()
  remind("cold")
  choose("pond")
  choose("Link to it from")
  sees(vim.api.nvim_get_current_line, "[[pond]]")
  remind("cold")
  told("Nothing has gone cold")
end

function M.asking_by_time()
  user.open("jam.md")
  local before = user.text()
  -- Times are typed to the second, so the edit must fall in a later one.
  local time = os.date("%Y-%m-%dT%H:%M:%S", os.time() + 1)
  user.await("a later second", function() return os.date("%Y-%m-%dT%H:%M:%S") > time end)
  user.await("the server", function() return user.signs():find("%S") end)
  vim.fn.setline(3, "Plant the pear by the wall.")
  vim.cmd("silent write")

  remind("delta " .. time)
  local lines = user.page("Changed since")
  same(lines[1], "jam.md  1 word added, 4 words removed")
  has(lines[2], "[-quince-] {+pear+}")
  user.press("2Gd")
  same(user.diff().left, before .. "\n")
  act("Go to")
  sees(user.place, { "jam.md", 3 })
  vim.cmd.only()
  remind("delta soonish")
  told("soonish")

  remind("search is:deleted water")
  local asked = user.asked()
  has(asked.lines[1], "Water it well.")
  sees(function() return (asked.preview(1)) end, "Plant the quince by the wall. Water it well.")
  asked.answer(asked.items[1])
  told("Put back “Water it well.” in jam.md")
  has(user.file("jam.md"), "Water it well.")
  vim.fn.setline(1, "# Jelly")
  vim.cmd("silent write")
  remind("restore zebra")
  told("No deleted text matches")

  remind("show " .. time)
  same({ user.diff().left, user.diff().right }, { before, user.file("jam.md") })
  user.press("q")
  user.back_from_diff()
  remind("rollback note 2001-01-01")
  told("History begins after that time")
  remind("rollback note " .. time)
  user.diff()
  act("Roll back")
  told("Rolled the note back")
  same(user.file("jam.md"), before)

  vim.cmd("Remind! show")
  user.await("the expanded note", function() return vim.bo.buftype == "nofile" end)
  has(user.text(), "Sixty pounds.")
end

return M
