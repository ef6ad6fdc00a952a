-- Types for luau-lsp. After a pack's types change, run: mudhost types > mudhost.d.luau

--- A thing in the world. It can be compared, stored, and used as a table's key.
export type Entity = { _entity: "entity" }
--- An entity, or a content key such as "village:well".
export type Key = Entity | string
--- What `pack` returns for a type. It is the name, as a string.
export type Name<T> = { _name: T }
--- The name of a type that is newer than this file. Its fields are not checked.
export type Unlisted = { _unlisted: "unlisted" }
export type Fields = { [string]: any }
export type Words = string | { string }
export type Role = "player" | "builder" | "admin"

--- The game, for the length of one callback.
export type World = {
	--- Whether it has not been destroyed.
	exists: (self: World, entity: Entity?) -> boolean,
	--- The entity with a key.
	find: (self: World, key: string) -> Entity?,
	--- An entity's key.
	key: (self: World, entity: Key) -> string?,
	--- Makes an instance, which is nowhere yet, or an empty entity.
	spawn: (self: World, template: Key?) -> Entity,
	--- Destroys an entity.
	destroy: (self: World, entity: Key) -> (),
	--- Those who are in play.
	players: (self: World) -> { Entity },
	--- The entities in the current world that have all these components.
	query: (self: World, component: ComponentName, ...ComponentName) -> { Entity },
	--- A copy of an entity's component.
	get: $each Component (self: World, entity: Key, component: $name) -> $value?,
	--- Whether an entity has a component.
	has: (self: World, entity: Key, component: ComponentName) -> boolean,
	--- Adds a component, or changes the fields that are given.
	set: $each Component (self: World, entity: Key, component: $name, fields: $fields) -> (),
	--- Takes a component away, and says whether there was one.
	remove: (self: World, entity: Key, component: ComponentName) -> boolean,
	--- Whether an entity has a tag.
	has_tag: (self: World, entity: Key, tag: string) -> boolean,
	--- Adds a tag.
	tag: (self: World, entity: Key, tag: string) -> (),
	--- Takes a tag away.
	untag: (self: World, entity: Key, tag: string) -> (),
	--- Whether an entity is of a kind.
	is_a: (self: World, entity: Key, kind: Key) -> boolean,
	--- Whether an entity is made of a material.
	made_of: (self: World, entity: Key, material: Key) -> boolean,
	--- Makes an entity inherit from a template.
	add_template: (self: World, entity: Key, template: Key) -> (),
	--- Ends an entity's inheritance from a template.
	remove_template: (self: World, entity: Key, template: Key) -> (),
	--- Adds a link, or changes the fields that are given.
	link: $each Relation (self: World, source: Key, relation: $name, target: Key, fields: $fields) -> (),
	--- Takes a link away, and says whether there was one.
	unlink: (self: World, source: Key, relation: RelationName, target: Key) -> boolean,
	--- A copy of a link's fields.
	get_link: $each Relation (self: World, source: Key, relation: $name, target: Key) -> $value?,
	--- The first entity that this one links to.
	target: (self: World, source: Key, relation: RelationName) -> Entity?,
	--- The entities that this one links to.
	targets: (self: World, source: Key, relation: RelationName) -> { Entity },
	--- The entities that link to this one.
	sources: (self: World, target: Key, relation: RelationName) -> { Entity },
	--- A copy of a resource.
	resource: $each Resource (self: World, resource: $name) -> $value,
	--- Changes the fields of a resource that are given.
	set_resource: $each Resource (self: World, resource: $name, fields: $fields) -> (),
	--- The pack's settings, from the config.
	settings: (self: World) -> any,
	--- A copy of a document.
	document: $each Document (self: World, document: $name, key: string) -> $value?,
	--- Adds a document, or changes the fields that are given.
	set_document: $each Document (self: World, document: $name, key: string, fields: $fields) -> (),
	--- Deletes a document, and says whether there was one.
	remove_document: (self: World, document: DocumentName, key: string) -> boolean,
	--- The keys of the documents of one type.
	document_keys: (self: World, document: DocumentName, prefix: string?) -> { string },
	--- Sends text to a player.
	tell: (self: World, player: Key, text: string | number) -> (),
	--- A message from the pack's locales/, or with "PACK:ID" from another's.
	message: (self: World, id: string, variables: Fields?) -> string,
	--- Whether what a player typed is one of the words that a message lists.
	means: (self: World, typed: string, id: string) -> boolean,
	--- Sends a signal to a player's client.
	signal: $each Signal (self: World, player: Key, signal: $name, fields: $fields) -> (),
	--- Opens a `pack.question`.
	ask: $each Question (self: World, player: Key, prompt: string, question: $name, fields: $fields, choices: { string }?) -> (),
	--- Runs a line as if the entity had typed it.
	perform: (self: World, actor: Key, line: string) -> (),
	--- Calls any pack's function or node.
	call: $each Function (self: World, name: $name, fields: $fields) -> $returns,
	--- Runs the command or the function that this one replaced.
	call_replaced: (self: World, words_or_fields: any) -> any,
	--- Gives the event as its handlers left it, or nil if one cancelled it.
	emit: $each Event (self: World, event: $name, fields: $fields) -> $value?,
	--- Emits an event in the next tick.
	queue: $each Event (self: World, event: $name, fields: $fields) -> (),
	--- Runs a manual handler for the events that name an entity.
	attach: (self: World, entity: Key, handler: string, seconds: number?) -> (),
	--- Ends what `attach` began.
	detach: (self: World, entity: Key, handler: string) -> (),
	--- Whether a pack is running.
	has_pack: (self: World, name: string) -> boolean,
	--- The game's time, in seconds.
	now: (self: World) -> number,
	--- The date, in seconds since 1970.
	unix_time: (self: World) -> number,
	--- Sets a timer by the game's time, and gives its id.
	after: $each Timer (self: World, seconds: number, timer: $name, fields: $fields) -> string,
	--- Sets a timer by the date, and gives its id.
	at: $each Timer (self: World, unix_time: number, timer: $name, fields: $fields) -> string,
	--- Cancels a timer, and says whether it was still set.
	cancel_timer: (self: World, timer: TimerName, id: string) -> boolean,
	--- Whether a cooldown has time left.
	is_cooling_down: (self: World, entity: Key, name: string) -> boolean,
	--- Starts a cooldown.
	start_cooldown: (self: World, entity: Key, name: string, seconds: number) -> (),
}

--- A typed line. It also has each of the command's arguments.
export type Call = { actor: Entity, word: string, args: string, [string]: any }
export type Tick = { number: number, delta: number }
export type Change = { entity: Entity, old: any, new: any }
export type LinkChange = { source: Entity, old: Entity?, new: Entity?, old_link: any, new_link: any }
export type Answer = { player: Entity, line: string, question: any }
--- Where the value that is being migrated is stored.
export type Row = { entity: Entity?, target: Entity?, key: string? }

export type Run<T> = (world: World, given: T) -> ...any
export type Callback = Run<any>
export type OnAnswer = Run<Answer>
export type Handler = (world: World, event: any, holder: any) -> ...any
export type Migration = (world: World, old: any, row: Row) -> ...any

export type CommandOptions = {
	help: string?,
	usage: string?,
	aliases: Words?,
	args: Fields?,
	role: Role?,
	exact: boolean?,
	private: boolean?,
	yields: boolean?,
}
--- Of a handler, an observer or a system.
export type OrderOptions = {
	priority: ("highest" | "high" | "normal" | "low" | "lowest")?,
	before: Words?,
	after: Words?,
	name: string?,
	every: number?,
	manual: boolean?,
	reads_only: boolean?,
}
export type TypeOptions = {
	version: number?,
	doc: string?,
	yields: boolean?,
	private: boolean?,
	incidental: boolean?,
	safe: boolean?,
	exclusive: boolean?,
	acyclic: boolean?,
	destroy_with_target: boolean?,
	cancellable: boolean?,
	gmcp: string?,
	returns: any,
	reads_only: boolean?,
}
export type ViewOptions = { title: string?, gmcp: string? }
export type ActionOptions = { title: string?, args: Fields?, optional: Words? }

--- Its functions belong at the top of a file.
export type Pack = {
	--- Data that an entity may have.
	component: $own Component (name: $name, fields: Fields?, options: TypeOptions?) -> $handle,
	--- A link from one entity to another.
	relation: $own Relation (name: $name, fields: Fields?, options: TypeOptions?) -> $handle,
	--- One value for the whole game.
	resource: $own Resource (name: $name, fields: Fields?, options: TypeOptions?) -> $handle,
	--- Values that are stored by a key.
	document: $own Document (name: $name, fields: Fields?, options: TypeOptions?) -> $handle,
	--- What [packs.NAME] in the config may set.
	settings: (fields: Fields, options: TypeOptions?) -> (),
	--- Something that happens, which any pack may handle.
	event: $own Event (name: $name, fields: Fields?, options: TypeOptions?) -> $handle,
	--- A message for players' clients.
	signal: $own Signal (name: $name, fields: Fields?, options: TypeOptions?) -> $handle,
	--- A callback that `world:after` and `world:at` can set.
	timer: $own Timer (name: $name, fields: Fields | Callback, options: (TypeOptions | Callback)?, run: Callback?) -> $handle,
	--- A callback that takes a player's next line, after `world:ask`.
	question: $own Question (name: $name, fields: Fields | OnAnswer, options: (TypeOptions | OnAnswer)?, run: OnAnswer?) -> $handle,
	--- A function that any pack may call.
	func: $own Function (name: $name, fields: Fields | Callback, options: (TypeOptions | Callback)?, run: Callback?) -> $handle,
	--- A function that trees may call too.
	node: $own Function (name: $name, fields: Fields | Callback, options: (TypeOptions | Callback)?, run: Callback?) -> $handle,
	--- Takes the place of another pack's function.
	replace: (name: FunctionName, run: Callback) -> (),
	--- What a player's client shows. It returns the view, or nil.
	view: (name: string, fields: Fields | Run<Entity>, options: (ViewOptions | Run<Entity>)?, run: Run<Entity>?) -> string,
	--- A line that a client may offer as a button.
	action: (name: string, line: string, options: ActionOptions?) -> string,
	--- A command, or another form of one.
	command: (pattern: string, options: CommandOptions | Run<Call>, run: Run<Call>?) -> string,
	--- Runs on every tick, or with `every` less often.
	system: (name: string, options: OrderOptions | Run<Tick>, run: Run<Tick>?) -> string,
	--- Handles an event. Give the parameter `event` its type to have it checked.
	on: (event: EventName, options: OrderOptions | Handler, run: Handler?) -> (),
	--- Runs after a component is added, changed or removed.
	on_change: (component: ComponentName, options: OrderOptions | Run<Change>, run: Run<Change>?) -> (),
	--- Runs after a link is added, changed or removed.
	on_link: (relation: RelationName, options: OrderOptions | Run<LinkChange>, run: Run<LinkChange>?) -> (),
	--- Runs when the pack is loaded.
	on_load: (run: Run<"install" | "start" | "reload">) -> (),
	--- Runs before the pack is unloaded.
	on_unload: (run: Run<"reload" | "remove">) -> (),
	--- Makes a type's next version from this one, which had these fields.
	migrate: (name: any, version: number, fields: Fields | Migration, run: Migration?) -> (),
	--- Makes the version before from this one, for a rollback.
	migrate_back: (name: any, version: number, fields: Fields | Migration, run: Migration?) -> (),
	--- Deletes the values of a type that earlier builds had.
	retire: (name: string) -> (),
}

--- The game that one test plays in.
export type Game = {
	--- Logs in a player.
	join: (self: Game, name: string, role: Role?) -> Entity,
	--- Types a line, and gives the reply. What the player had not read is dropped.
	run: (self: Game, player: Entity, line: string) -> string,
	--- What a player has been told since the last `run` or `read`.
	read: (self: Game, player: Entity) -> string,
	--- The prompt of a player's open question.
	prompt: (self: Game, player: Entity) -> string?,
	--- A view as the player's client has it, or a value in one, such as "vitals.hp".
	view: (self: Game, player: Entity, path: string) -> any,
	--- Cuts a player's connection.
	drop_link: (self: Game, player: Entity) -> (),
	--- Runs a line as `mudhost ctl` does. It is an error if the line fails.
	admin: (self: Game, line: string) -> string,
	--- Plays a transcript. It is an error if the game says anything else.
	check: (self: Game, transcript: string) -> (),
	--- Runs the ticks of that much game time.
	pass: (self: Game, seconds: number) -> (),
	--- Restarts the world host. Players stay.
	restart: (self: Game) -> (),
	--- Replaces the config, as saving mudhost.toml would.
	configure: (self: Game, toml: string) -> (),
	--- Runs a function as one transaction with the pack's rights, and gives what it returns.
	world: (self: Game, run: (world: World) -> ...any) -> ...any,
}

--- Registers what the pack provides.
declare pack: Pack
--- Goes on after that much game time, even through a swap or a restart.
declare wait: (seconds: number) -> ()
--- Goes on with the player's next line. A client with buttons offers the `choices`.
declare ask: (player: Key, prompt: string, choices: { string }?) -> string
--- Ends the callback, and starts it again later with the newest source.
declare again: (seconds: number) -> never
--- Cancels the event that is being handled.
declare cancel: () -> ()
--- Undoes the callback, and tells the player the words.
declare refuse: (words: string?) -> never
--- Colours a string, as in `style("bold red", text)`.
declare style: (style: string, text: string) -> string
--- No value, for where a table cannot hold nil.
declare none: any
--- Only in tests/: one test, which gets a game of its own.
declare test: (name: string, run: (game: Game) -> ()) -> ()
--- Only in tests/: fails unless the two are equal, to any depth.
declare expect: (actual: any, expected: any) -> ()
--- Only in tests/: fails unless the text has the piece.
declare expect_in: (text: string?, piece: string) -> ()
