use crate::{check_scripts, wait};

#[test]
fn of_characters_and_creatures() {
    let (mut game, ann) = check_scripts(
        "mob",
        &[
            (
                "%echo% %self.name%/%self.alias%/%self.vnum%/%self.vnum(1)%/%self.is_pc%/%self.sex%/%self.hisher%/%self.himher%",
                "the guard/guard sentry/1/1/0/male/his/him",
            ),
            (
                "%echo% %actor.vnum% %actor.is_pc% %actor.level% %actor.class% %actor.canbeseen% %actor.next_in_room.name%",
                "-1 1 1 Warrior 1 the guard",
            ),
            (
                "%echo% %self.gold(5)% %self.gold(-99)% %self.hitp(-10)% %self.maxhitp(5)% %self.hitp(-9999)%",
                "12 0 990 1005 1",
            ),
            (
                "eval m %actor.maxmana% ; eval m %actor.maxmana(4)% - %m% ; %echo% %m% %actor.mana(-999)%",
                "4 0",
            ),
            (
                "%echo% %actor.align(2000)% %actor.hunger(5)% %actor.qp(3)% %actor.questpoints(2)% %actor.is_killer(on)% %actor.is_thief%",
                "1000 5 3 5 1 0",
            ),
            (
                "eval s %actor.dex% ; eval s %actor.dex(1)% - %s% ; eval e %actor.exp% ; eval e %actor.exp(9)% - %e% ; %echo% %s% %e%",
                "1 9",
            ),
            (
                "%load% obj 2 %actor% head ; %load% obj 1 ; %echo% %actor.eq(head).shortdesc% %actor.eq(*)% [%actor.eq(feet)%] %actor.has_item(2)% %actor.has_item(stone)% %self.inventory(1).vnum% [%actor.inventory%]",
                "a cap 1 [] 1 0 1 []",
            ),
            (
                "mfollow %actor% ; %echo% %self.master.name% %actor.follower.vnum% [%self.fighting%] ; mfollow %self% ; %echo% [%self.master%]",
                "Ann 1 [] ; []",
            ),
            (
                "%echo% %actor.pos% %actor.pos(sit)% %actor.pos(standing)% %actor.title(the Bold)%",
                "Standing Sitting Standing the Bold",
            ),
            (
                "nop %actor.skillset(\"backstab\" 40)% ; %echo% %actor.skill(backstab)% %actor.skill(xyzzy)% %actor.affect(armor)% %actor.pref(BRIEF)% %actor.quest% %actor.questdone(5)%",
                "40 unknown skill 0 0 0 0",
            ),
            (
                "%echo% %self.npcflag(SENTINEL)% %self.npcflag(AGGR)% %self.hasattached(1)% %self.hasattached(99)% %actor.class(cleric)% %actor.class%",
                "1 0 1 0 1 Cleric",
            ),
            (
                "eval m %actor.maxhitp(7)% ; nop %actor.level(2)% ; nop %actor.level(1)% ; eval m %actor.maxhitp% - %m% ; %echo% %m%",
                "0",
            ),
            (
                "%echo% %actor.int(99)% %actor.wis(1)% %actor.con(99)% %actor.cha(-2)% %actor.stradd(50)% %actor.armor% %actor.damroll(3)%",
                "25 12 25 9 50 100 3",
            ),
            (
                "eval h %actor.hitroll% ; eval h %actor.hitroll(2)% - %h% ; eval p %actor.prac% ; eval p %actor.prac(4)% - %p% ; %echo% %h% %p% %actor.maxmove(20)% %actor.move(-30)% %actor.thirst(3)% %actor.drunk(6)%",
                "2 4 120 70 3 6",
            ),
            (
                "%echo% %actor.saving_para(1)% %actor.saving_rod(2)% %actor.saving_petri(3)% %actor.saving_breath(4)% %actor.saving_spell(-5)%",
                "1 2 3 4 -5",
            ),
            ("set mood glad ; global mood ; %echo% %self.global(mood)% %actor.weight%", "glad 150"),
            (
                "%echo% %people.1% %findmob.1(1)% %findmob.1(-1)% %findobj.1(2)% %random.char.name% %random.1% %happyhour.qp% %actor.wait(2)%",
                "2 1 1 2 Ann 1 0 20",
            ),
            ("%echo% held", ""),
        ],
    );
    // The last line has waited, and runs once.
    assert_eq!(wait(&mut game, ann, 1), "");
    assert_eq!(wait(&mut game, ann, 3), "held");
}

#[test]
fn of_objects_and_rooms() {
    check_scripts(
        "object",
        &[
            (
                "%echo% %self.name%/%self.shortdesc%/%self.is_pc%/%self.cost(5)%/%self.weight(1)%/%self.wearflag(hold)%/%self.wearflag(head)%",
                "stone grey/a grey stone/-1/15/3/1/0",
            ),
            (
                "%echo% %self.is_inroom.vnum% %self.room.name% [%self.carried_by%] [%self.worn_by%] %self.extra(GLOW)% %self.extra% %self.affects(SANCT)%",
                "1 The yard [] [] 0 NOBITS  0",
            ),
            (
                "set c %self.room.contents(3)% ; %echo% %c.count(2)% %c.has_in(cap)% %c.has_in(1)% %c.contents.next_in_list.vnum% %c.weight%",
                "2 1 0 2 2",
            ),
            (
                "set c %self.room.contents(3)% ; %echo% %c.type% %self.room.sector%",
                "CONTAINER Inside",
            ),
            (
                "osetval 2 9 ; otimer 3 ; %echo% %self.val2% %self.timer% %self.cost_per_day(4)%",
                "9 3 4",
            ),
            (
                "nop %self.oset(shortdesc a pebble)% %self.oset(alias pebble)% ; %echo% %self.shortdesc% %self.name%",
                "a pebble pebble",
            ),
            (
                "set r %self.room% ; %echo% %r.id% %r.zonenumber% %r.zonename% %r.people.name% %r.roomflag(INDOORS)% %r.roomflag(DARK)% [%r.weather%]",
                "20000001 0 The keep Ann 1 0 []",
            ),
            (
                "set r %self.room% ; %echo% %r.north%/%r.east(bits)%/%r.east(key)%/%r.east(vnum)%/%r.west%/",
                "NOBITS /DOOR CLOSED PICKPROOF /1/2//",
            ),
            (
                "set d %random.dir% ; eval ok (%d% == north || %d% == east) && %time.hour% < 24 && %time.day% > 0 ; %echo% %ok%",
                "1",
            ),
        ],
    );
}
