/** Gives out each name once. One that is wanted again gets a number. */
export class FreeNames {
  private readonly nextNumbers = new Map<string, number>();

  constructor(private readonly separator = "-") {}

  take(wanted: string): string {
    let [name, number] = [wanted, this.nextNumbers.get(wanted) ?? 2];
    while (this.nextNumbers.has(name)) name = `${wanted}${this.separator}${number++}`;
    this.nextNumbers.set(name, 2).set(wanted, number);
    return name;
  }
}
