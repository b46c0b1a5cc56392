-- Configures the language server, and finds or starts the one that a command should talk to.
local disk = require("remind.disk")
local task = require("remind.task")

local M = { name = "remind" }

local MARKERS = { ".remindb", ".obsidian", ".git" }
local STARTUP_MS = 60000

--- The program on PATH, else the one in the `.venv` of the clone that this plugin was loaded from.
local function default_program()
  local repository = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h:h:h:h:h")
  for _, program in ipairs({
    "remind-ls",
    repository .. "/.venv/bin/remind-ls",
    repository .. "/.venv/Scripts/remind-ls.exe",
  }) do
    if vim.fn.executable(program) == 1 then
      return program
    end
  end
  return "remind-ls"
end

--- The nearest marked folder, as the server would choose it, else a running server's root that holds the folder.
local function root_of(folder)
  local marker = vim.fs.find(MARKERS, { path = folder, upward = true })[1]
  if marker then
    return vim.fs.dirname(marker)
  end
  for _, client in ipairs(vim.lsp.get_clients({ name = M.name })) do
    if client.root_dir and vim.fs.relpath(client.root_dir, folder) then
      return client.root_dir
    end
  end
end

local function folder_of(buffer)
  return vim.fs.dirname(vim.api.nvim_buf_get_name(buffer))
end

local FILETYPES = { "markdown", "markdown.mdx", "mdx" }

local function is_note(buffer)
  local options, name = vim.bo[buffer], vim.api.nvim_buf_get_name(buffer)
  -- A name such as fugitive://… is another plugin's view of a file.
  local is_file = options.buftype == "" and name ~= "" and not name:find("^%a[%w+.-]+://")
  return is_file and vim.list_contains(FILETYPES, options.filetype)
end

--- Names the note in view to each server, which counts it as read after a while.
local function tell_look(has_focus)
  local argument = has_focus and is_note(0) and { uri = vim.uri_from_bufnr(0) } or vim.empty_dict()
  for _, client in ipairs(vim.lsp.get_clients({ name = M.name })) do
    client:request("workspace/executeCommand", { command = "remind.editor.look", arguments = { argument } }, function() end)
  end
end

--- `on_change` is called when nodes, heat or history may be different, whoever changed them.
function M.setup(options, commands, on_change)
  local cmd = options.cmd or default_program()
  local settings = options.settings and next(options.settings) and { remind = options.settings } or nil
  if not vim.filetype.match({ filename = "page.mdx" }) then
    vim.filetype.add({ extension = { mdx = "markdown.mdx" } })
  end
  vim.lsp.config(M.name, {
    cmd = type(cmd) == "string" and { vim.fs.normalize(cmd) } or cmd,
    filetypes = FILETYPES,
    root_dir = function(buffer, start)
      if is_note(buffer) then
        start(root_of(folder_of(buffer)))
      end
    end,
    settings = settings,
    init_options = settings, -- So that the first diagnostics obey them too.
    commands = commands,
    capabilities = {
      -- File explorers report their moves to the servers that ask for that.
      workspace = { fileOperations = { willRename = true, didRename = true } },
      experimental = { remind = { changed = true, hidesIds = true, looks = true, reloads = true, renamesOnDisk = true, replaces = true } },
    },
    handlers = {
      ["remind/changed"] = on_change,
      ["remind/modified"] = disk.modified,
      ["remind/reload"] = disk.reload,
      -- The server has made the rename, or else says why not.
      ["textDocument/rename"] = function(problem)
        if problem then
          vim.notify(problem.message, vim.log.levels.WARN)
        end
      end,
    },
  })
  vim.lsp.enable(M.name)
  vim.api.nvim_create_autocmd({ "LspAttach", "BufEnter", "FocusGained", "FocusLost" }, {
    group = vim.api.nvim_create_augroup("remind.look", {}),
    callback = function(event) tell_look(event.event ~= "FocusLost") end,
  })
end

local function start(root, buffer)
  local config = vim.tbl_extend("force", vim.lsp.config[M.name], { name = M.name })
  config.root_dir = root
  if type(config.cmd) == "table" and vim.fn.executable(config.cmd[1]) == 0 then
    task.fail(("%s was not found; see :checkhealth remind"):format(config.cmd[1]))
  end
  local id = vim.lsp.start(config, { bufnr = buffer, attach = buffer ~= nil })
  local deadline = vim.uv.now() + STARTUP_MS
  while true do
    local client = id and vim.lsp.get_client_by_id(id)
    if not client or client:is_stopped() or vim.uv.now() > deadline then
      task.fail("The server did not start; see :checkhealth remind")
    elseif client.initialized then
      return client
    end
    task.await(function(resume) vim.defer_fn(resume, 20) end)
  end
end

function M.attached_to(buffer)
  return vim.lsp.get_clients({ name = M.name, bufnr = buffer })[1]
end

--- The client of the current folder.
function M.of_folder()
  return start(root_of(vim.fn.getcwd()) or vim.fn.getcwd())
end

--- The client for the current note, and that note. From another buffer it is the client of the note
--- last used, or else of the current folder.
function M.find()
  local buffer = vim.api.nvim_get_current_buf()
  if is_note(buffer) then
    return M.attached_to(buffer) or start(root_of(folder_of(buffer)), buffer), buffer
  end
  -- Once it is hidden, a note that is in no workspace does not count.
  local function is_in_use(info)
    local attached = M.attached_to(info.bufnr)
    local root = attached and attached.root_dir
    return attached ~= nil and (#info.windows > 0 or root ~= nil)
  end
  local notes = vim.tbl_filter(is_in_use, vim.fn.getbufinfo())
  table.sort(notes, function(a, b) return a.lastused > b.lastused end)
  if notes[1] then
    return M.attached_to(notes[1].bufnr), notes[1].bufnr
  end
  return M.of_folder()
end

return M
