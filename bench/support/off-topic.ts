// Model-written queries that none of the benchmark's repositories answers: everyday topics, then software of other kinds.
const lines = (text: string): string[] => text.trim().split(/\s*\n\s*/);

/** Used to fit the calibration. */
export const OFF_TOPIC_FOR_FITTING: string[] = lines(`
  best recipe for banana bread
  how long to boil an egg
  who won the world cup in 1998
  symptoms of vitamin D deficiency
  cheap flights to Lisbon in spring
  how to train a puppy to sit
  history of the Roman empire
  what is the capital of Mongolia
  knitting a wool scarf for beginners
  photosynthesis in tropical plants
  how do I change a flat tire
  jazz piano chord progressions
  mortgage refinancing rates
  migration patterns of arctic birds
  elephant
  chocolate cake
  write a poem about the ocean at night
  what should I pack for a camping trip
  quantum entanglement explained
  grow tomatoes on a balcony
  calculate payroll tax withholding for employees
  train a convolutional neural network on images
  render shadows with ray tracing on the GPU
  shopping cart checkout with discount coupons
  schedule kubernetes pods across nodes
  bluetooth heart rate sensor pairing
  chess engine move evaluation
  blockchain proof of work mining difficulty
  hotel room booking availability calendar
  align DNA sequences against a reference genome
`);

/** Used only to measure it. */
export const OFF_TOPIC_FOR_MEASURING: string[] = lines(`
  how to make sourdough pancakes
  tallest mountains in South America
  rules of cricket for beginners
  side effects of ibuprofen
  when is the best season to visit Japan
  why do cats purr
  causes of the French revolution
  how to remove a red wine stain from a carpet
  yoga poses for lower back pain
  distance from the earth to the moon
  giraffe
  wedding flowers
  tell me a joke about penguins
  which guitar should a child learn on
  retirement savings advice
  compute insurance premiums from a driver's age
  physics collision between rigid bodies in a game
  recommend movies by collaborative filtering
  control a drone's altitude with a PID loop
  warehouse inventory reorder levels
`);
