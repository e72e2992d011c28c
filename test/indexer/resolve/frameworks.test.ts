import { describe, expect, test } from 'vitest';
import { bindProject, filesOf, targetOf } from './project.js';

/** A line that ends in `=> A.b, C` must have confident edges to those, and none to a namesake. `=> no b` has none of that name. */
async function check(fixture: string): Promise<void> {
  const texts = filesOf(fixture);
  const files = await bindProject(texts);
  const wrong = Object.entries(texts).flatMap(([path, text]) =>
    text.split('\n').flatMap((line, at) => {
      const wanted = /(?:#|\/\/) => (.+)$/.exec(line)?.[1].split(', ') ?? [];
      const found = files
        .get(path)
        .edges.filter((edge) => edge.line === at + 1 && edge.confidence !== 'guess')
        .map((edge) => ({ ...targetOf(files, edge), path: edge.toPath, access: edge.access }));
      const holds = (claim: string) => {
        const [word, rest] = claim.includes(' ') ? claim.split(' ') : ['', claim];
        const namesakes = found.filter(({ name }) => name === rest.split('.').at(-1));
        if (word === 'no') return namesakes.length === 0;
        const fits = (each) => each.qualifiedName === rest && ['', each.path, each.access].includes(word);
        return namesakes.length > 0 && namesakes.every(fits);
      };
      return wanted.every(holds) ? [] : `${line.trim()} but: ${found.map(({ qualifiedName }) => qualifiedName)}`;
    }),
  );
  expect(wrong).toEqual([]);
}

describe('test fixtures', () => {
  test('pytest gives a parameter the nearest fixture of its name', () =>
    check(`
    --- pots.py
    class Pot:
        def boil(self): pass
    class Pan:
        def boil(self): pass
    --- plugin.py
    import pytest, pots
    @pytest.fixture
    def spare(): return pots.Pan()
    --- conftest.py
    import pytest
    from pots import Pot, Pan
    @pytest.fixture
    def vessel():
        yield Pot()
    @pytest.fixture(name="pan", scope="module")
    def make_pan(vessel): # => vessel
        return Pan()
    @pytest.fixture(autouse=True)
    def tidy(): pass
    def helper(vessel):
        vessel.boil() # => no boil
    --- deep/test_a.py
    import pytest
    from pots import Pan
    def test_a(vessel, pan, spare): # => conftest.py vessel, make_pan, tidy
        vessel.boil() # => Pot.boil
        pan.boil() # => Pan.boil
        spare.boil() # => Pan.boil
    @pytest.mark.parametrize("size, vessel", [(1, 2)])
    def test_b(size, vessel): # => no vessel
        vessel.boil() # => no boil
    @pytest.mark.usefixtures("pan") # => make_pan
    class TestC:
        @pytest.fixture
        def vessel(self, vessel): # => conftest.py vessel
            return Pan()
        def test_c(self, vessel):
            vessel.boil() # => Pan.boil`));

  test('RSpec names values with let, subject and described_class', () =>
    check(`
    --- pots.rb
    class Pot; def boil; end; end
    class Pan; def boil; end; end
    --- pot_spec.rb
    RSpec.describe Pot do
      let(:other) { Pan.new }
      subject { described_class.new }
      it 'boils' do
        subject.boil # => Pot.boil
        other.boil # => Pan.boil
      end
    end`));
});

describe('ORMs', () => {
  test('Django', () =>
    check(`
    --- farm/models.py
    from django.db import models
    class HenQuerySet(models.QuerySet):
        def laying(self): return self.filter(laying=True)
    class HenManager(models.Manager):
        def broody(self): pass
    class Hen(models.Model):
        coop = models.ForeignKey("yard.Coop", related_name="hens") # => Coop
        mother = models.ForeignKey("self")
        objects = HenQuerySet.as_manager()
        special = HenManager()
        def clean_up(self): pass
    --- yard/models.py
    from django.db import models
    class Coop(models.Model):
        name = models.CharField()
        def clean_up(self): pass
    class Perch(models.Model):
        coop = models.ForeignKey(Coop)
        users = models.ManyToManyField("farm.Hen")
        def clean_up(self): pass
    --- views.py
    from django.shortcuts import get_object_or_404
    from farm.models import Hen
    from yard.models import Coop, Perch
    def view():
        coop, made = Coop.objects.get_or_create(pk=1)
        coop.clean_up() # => Coop.clean_up
        Coop.objects.create(name="a") # => write Coop.name
        for hen in coop.hens.all()[:3]:
            hen.mother.clean_up() # => Hen.clean_up, read Hen.mother
            hen.coop.clean_up() # => Coop.clean_up
        coop.perch_set.first().clean_up() # => Perch.clean_up
        get_object_or_404(Perch, pk=1).users.last().clean_up() # => Hen.clean_up
        Hen.objects.filter().laying().first().clean_up() # => HenQuerySet.laying, Hen.clean_up
        Hen.special.broody() # => HenManager.broody
        Hen.special.get().clean_up() # => Hen.clean_up
        Coop.objects.values().first().clean_up() # => no clean_up`));

  test('SQLAlchemy', () =>
    check(`
    --- db.py
    from sqlalchemy import select
    from sqlalchemy.orm import declarative_base, relationship, Mapped, Session
    Base = declarative_base()
    class Hen(Base):
        coop = relationship("Coop")
        def clean_up(self): pass
    class Coop(Base):
        hens = relationship("Hen")
        best: Mapped["Hen"] = relationship()
        def clean_up(self): pass
    def use(session: Session, db):
        session.query(Hen).filter_by(id=1).one().coop.clean_up() # => Coop.clean_up
        session.get(Coop, 1).hens[0].clean_up() # => Hen.clean_up
        session.scalars(select(Coop).where()).first().best.clean_up() # => Hen.clean_up
        db.execute(select(Hen)).scalar_one().clean_up() # => Hen.clean_up`));

  test('Active Record', () =>
    check(`
    --- models.rb
    class ApplicationRecord < ActiveRecord::Base; end
    class Hen < ApplicationRecord
      belongs_to :hen_house
      has_one :rival, class_name: 'Hen'
      scope :laying, -> { where(laying: true) }
      def self.count_eggs; end
      def feed; hen_house.feed; end # => HenHouse.feed
    end
    class HenHouse < ApplicationRecord
      has_many :hens
      def feed; end
    end
    --- use.rb
    Hen.find(1).rival.feed # => Hen.feed, read Hen.rival
    Hen.where(a: 1).laying.first.hen_house.feed # => Hen.laying, HenHouse.feed
    HenHouse.find_by!(a: 1).hens.laying.count_eggs # => Hen.count_eggs
    HenHouse.last.hens.each { |one| one.feed } # => Hen.feed
    Hen.new.hen_house = nil # => write Hen.hen_house`));

  test('Eloquent', () =>
    check(`
    --- a.php
    <?php
    use Illuminate\\Database\\Eloquent\\{Model, Relations\\HasMany};
    class Hen extends Model {
      function coop() { return $this->belongsTo(Coop::class); }
      function laidBy() { return $this->belongsTo(Hen::class); }
      function scopeLaying($query) {}
      function getFullNameAttribute() {}
      function feed() {}
    }
    class Coop extends Model {
      function hens(): HasMany { return $this->hasMany(Hen::class)->orderBy('a'); }
      function feed() {}
    }
    Hen::findOrFail(1)->coop->feed(); // => Hen.coop, Coop.feed
    Hen::laying()->where('a')->first()->full_name; // => Hen.scopeLaying, Hen.getFullNameAttribute
    Coop::first()->hens()->laying()->first()->feed(); // => Hen.feed
    foreach (Coop::first()->hens as $one) $one->feed(); // => Hen.feed
    Hen::first()->laid_by; // => no laidBy
    app(Coop::class)->feed(); // => Coop.feed`));

  test('Spring Data and Entity Framework', () =>
    check(`
    --- Hens.java
    import org.springframework.data.jpa.repository.JpaRepository;
    class Hen { void feed() {} }
    class Cow { void feed() {} }
    interface Hens extends JpaRepository<Hen, Long> {}
    class Use { void f(Hens all, ApplicationContext context) {
      all.findById(1L).orElseThrow().feed(); // => Hen.feed
      context.getBean(Cow.class).feed(); // => Cow.feed
    } }
    --- Farm.cs
    class Hen { public void Feed() {} }
    class Cow { public void Feed() {} }
    class Farm : DbContext { public DbSet<Hen> Hens { get; set; }
      async Task F(IServiceProvider services) {
        (await Hens.Include(a).Where(b).FirstOrDefaultAsync()).Feed(); // => Hen.Feed
        services.GetRequiredService<Cow>().Feed(); // => Cow.Feed
    } }`));
});

test('a container that is given a class gives one of its objects, and a map that is given one does not', () =>
  check(`
    --- a.ts
    import { inject, TestBed, Repository, base } from 'library';
    class Pot { boil() {} }
    class Pan { boil() {} }
    class Stove {
      pot = inject(Pot);
      constructor(private pans: Repository<Pan>) {}
      async use(moduleRef, handlers) {
        this.pot.boil(); // => Pot.boil
        TestBed.inject(Pan).boil(); // => Pan.boil
        moduleRef.get<Pot>('token').boil(); // => Pot.boil
        handlers.get(Pot).boil(); // => no boil
        (await this.pans.findOneBy({})).boil(); // => Pan.boil
      }
    }
    const test = base.extend<{ big: Pot }>({});
    test('a', ({ big }) => big.boil()); // => Pot.boil`));

test("Lombok's getters, setters and builders read and write their fields", () =>
  check(`
    --- Farm.java
    class Hen { void feed() {} }
    class Cow { void feed() {} }
    @Data @Builder class Coop { Hen best; boolean open; Cow guard; Cow getGuard() { return guard; } }
    class Barn { @Getter Cow oldest; Cow hidden; }
    class Use { void f(Coop coop, Barn barn) {
      coop.getBest().feed(); // => read Coop.best, Hen.feed
      coop.setOpen(true); // => write Coop.open
      coop.isOpen(); // => read Coop.open
      coop.getGuard(); // => Coop.getGuard
      Coop.builder().open(true).build().getBest().feed(); // => write Coop.open, Hen.feed
      barn.getOldest().feed(); // => Cow.feed
      barn.getHidden(); // => no hidden
    } }`));
