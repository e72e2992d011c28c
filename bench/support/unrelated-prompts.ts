// Model-written requests of a coding day that no past decision of the benchmark's repositories bears on.
export const UNRELATED_PROMPTS: string[] = `
  run the tests and tell me what fails
  commit this with a sensible message and push it
  rebase my branch on main and resolve the conflicts
  add a Dockerfile for local development
  write a GitHub workflow that publishes a preview site for each pull request
  explain the difference between a process and a thread
  what does this regular expression do: ^[a-z]+$
  rename the variable tmp to something clearer
  set up a dark theme for the settings page in React
  my laptop fan is loud, how do I find which program is using the CPU
  draft a short email telling the team that I am out on Friday
  convert this shell script to PowerShell
  make the login button blue and centre it on small screens
  write a SQL query for the ten customers with the most orders this year
  how do I undo my last commit but keep the changes
  generate a favicon from the logo
  summarise what you have done so far
  open a pull request and ask Dana to review it
  add a command that prints a QR code for a phone number
  translate the welcome screen into Spanish
  why is my virtual environment not activating in fish
  plot the monthly signups as a bar chart
  write a Terraform module for an S3 bucket with versioning
  can you make that shorter and less formal
  create a new Rust crate with a hello world binary
  the video player stutters on Safari when I seek. Find out why and fix it without breaking existing behaviour.
  users cannot upload an avatar larger than two megabytes, and the form shows no error. A failing test is in tests/test_avatar.py.
  implement binary search over a sorted array and explain its complexity
  which licence should I pick for a hobby project
  delete the branches that are already merged
`
  .trim()
  .split(/\s*\n\s*/);
